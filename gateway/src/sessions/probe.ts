import type { HookEvent, HookReply } from '@statewright/api';
import { compile, describe, MAIN_ACTOR, start, step } from '@statewright/engine/internal';
import { badRequest } from '../errors.ts';
import { measureJson } from '../workers/weight.ts';

const MAX_PROBE_CHARACTERS = 4096;

const PROBE_WORKFLOW = compile({
  id: 'doctor',
  initial: 'reading',
  states: { reading: { allowed_tools: ['Read'], on: { DONE: 'done' } }, done: { type: 'final' } },
});

/** The engine's verdict on a call in a read-only state, as `statewright doctor` asks for it. It belongs to no run. */
export function judgeProbe({ call, facts }: Extract<HookEvent, { event: 'probe' | 'call' }>): HookReply {
  if (measureJson(call.input) > MAX_PROBE_CHARACTERS)
    throw badRequest(`A probe's arguments can be at most ${MAX_PROBE_CHARACTERS} characters long.`);
  const stamp = { at: Date.now(), actor: MAIN_ACTOR };
  const { run } = start(PROBE_WORKFLOW, { type: 'start', ...stamp });
  const { outcome } = step(PROBE_WORKFLOW, run, {
    type: 'action',
    call: 'probe',
    action: describe(call, facts),
    ...stamp,
  });
  const verdict = 'reason' in outcome ? ({ verdict: 'deny', reason: outcome.reason } as const) : undefined;
  return { verdict: 'allow', ...verdict, notes: [], governed: false, pinned: false, capture: false };
}
