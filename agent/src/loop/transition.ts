import { isObject } from '@statewright/client';
import type { ContextData, RunSnapshot } from '@statewright/engine/internal';
import { parseJson } from '../json.ts';
import { isFileIn } from '../tools/workdir.ts';
import { eventsOf, TRANSITION } from './offer.ts';
import { blocked, WAITING, type Performed } from './performed.ts';
import { announce, viewOf, type Work } from './work.ts';

/** Small models put the fields beside the event, or send `data` as a string. */
function dataOf({ event: _event, data, ...beside }: ContextData, { output = {} }: RunSnapshot): ContextData {
  const given = typeof data === 'string' ? parseJson(data) : data;
  const declared = Object.entries(beside).filter(([name]) => Object.hasOwn(output, name));
  return { ...Object.fromEntries(declared), ...(isObject(given) && given) };
}

/** `echoed`: the reply is from `echo`, which makes no file, so the files that it names need not exist. */
export async function transition(work: Work, input: ContextData, echoed: boolean): Promise<Performed> {
  const view = viewOf(work.session);
  const events = eventsOf(view);
  const event = typeof input.event === 'string' ? input.event : events.length === 1 ? events[0] : undefined;
  if (!event)
    return blocked(work, TRANSITION, {
      rule: 'event',
      reason: `Give "event", one of: ${events.join(', ')}.`,
    });
  const data = dataOf(input, view);
  for (const [name, { type }] of Object.entries(view.output ?? {})) {
    const path = data[name];
    if (type === 'file' && !echoed && typeof path === 'string' && path !== '' && !isFileIn(work.root, path))
      return blocked(work, TRANSITION, {
        rule: 'fields',
        reason: `"${name}" must name a file that exists, and "${path}" is none.`,
      });
  }
  const taken = await work.session.send({ type: 'transition', event, data, from: view.state });
  if ('rule' in taken.outcome) return blocked(work, TRANSITION, taken.outcome);
  announce(work, taken, view.state);
  return taken.outcome.verdict === 'pending' ? WAITING : { told: 'Done.', ok: true };
}
