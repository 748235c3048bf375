import type { Call } from '@statewright/engine/internal';
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError, type StandInModel } from './model.ts';

/** The name under which recorded replies show, in place of a model's. */
export const RECORDING_MODEL = 'recording';

/** Gives these replies in turn. The engine, the tools and the tests still really run. */
export function createRecordedModel(replies: (Call & { say?: string })[], pauseMs: number): StandInModel {
  const left = [...replies];
  return async ({ signal }) => {
    await sleep(pauseMs, undefined, { signal });
    const next = left.shift();
    if (!next)
      throw new ModelError(
        'fatal',
        'The recording ended before the run did.',
        'Its tests need node on the PATH.',
      );
    const { say = '', ...call } = next;
    return { text: say, calls: [call], truncated: false, promptTokens: 0, completionTokens: 0 };
  };
}
