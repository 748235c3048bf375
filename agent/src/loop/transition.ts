import { isObject, parseJson } from '@statewright/client';
import type { ContextData, RunSnapshot } from '@statewright/engine/internal';
import { inWorkdir } from '../workdir/access.ts';
import { listEvents, TRANSITION_TOOL } from './offered-tools.ts';
import { reportRefusal, WAITING_FOR_APPROVAL, type CallOutcome } from './call-outcome.ts';
import { emitEngineEvents, currentSnapshot, type RunContext } from './run-context.ts';
import { sendWithTrees } from './working-tree.ts';

/** Small models put the fields beside the event, or send `data` as a string. */
function extractEventData(
  { event: _event, data, ...beside }: ContextData,
  { output = {} }: RunSnapshot,
): ContextData {
  const given = typeof data === 'string' ? parseJson(data) : data;
  const declared = Object.entries(beside).filter(([name]) => Object.hasOwn(output, name));
  return { ...Object.fromEntries(declared), ...(isObject(given) && given) };
}

/** `echoed`: the reply is from `echo`, which makes no file, so the files that it names need not exist. */
export async function performTransition(
  context: RunContext,
  input: ContextData,
  echoed: boolean,
): Promise<CallOutcome> {
  const view = currentSnapshot(context.session);
  const events = listEvents(view);
  const event = typeof input.event === 'string' ? input.event : events.length === 1 ? events[0] : undefined;
  if (!event)
    return reportRefusal(context, TRANSITION_TOOL, {
      rule: 'event',
      reason: `Give "event", one of: ${events.join(', ')}.`,
    });
  const data = extractEventData(input, view);
  for (const [name, { type }] of Object.entries(view.output ?? {})) {
    const path = data[name];
    if (
      type === 'file' &&
      !echoed &&
      typeof path === 'string' &&
      path !== '' &&
      (await inWorkdir(context, 'findFiles', [path])).length === 0
    )
      return reportRefusal(context, TRANSITION_TOOL, {
        rule: 'fields',
        reason: `"${name}" must name a file that exists, and "${path}" is none.`,
      });
  }
  const result = await sendWithTrees(context, { type: 'transition', event, data, from: view.state });
  if ('rule' in result.outcome) return reportRefusal(context, TRANSITION_TOOL, result.outcome);
  emitEngineEvents(context, result, view.state);
  return result.outcome.verdict === 'pending' ? WAITING_FOR_APPROVAL : { told: 'Done.', ok: true };
}
