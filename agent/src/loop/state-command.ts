import { COMMAND_OUTPUT_FIELD, DELIVER_EVENT } from '@statewright/engine/internal';
import { ECHO_MODEL } from '../model/echo.ts';
import { TRANSITION_TOOL } from './offered-tools.ts';
import { performCall } from './perform-call.ts';
import { currentSnapshot, currentVisitNumber, type RunContext } from './run-context.ts';

/**
 * Runs the command of a state with `run_command` and leaves the state, with no model.
 * Throws if a rule or a person refuses, since asking again would only bring the same refusal.
 */
export async function performStateCommand(context: RunContext, command: string): Promise<void> {
  const { session, memory, settings } = context;
  const { state } = currentSnapshot(session);
  const visit = currentVisitNumber(session);
  const wasTurnedDown = memory.commandAwaited === visit && !memory.held;
  delete memory.commandAwaited;
  delete memory.held;
  if (wasTurnedDown)
    throw new Error(`The request of "${state}" was not approved. ${memory.news ?? ''}`.trim());

  const isStillHere = (): boolean => session.run.status === 'active' && currentVisitNumber(session) === visit;
  let outcome = await performCall(
    context,
    { tool: 'Bash', input: { command } },
    settings.model === ECHO_MODEL,
  );
  if (!outcome.refused && isStillHere()) {
    const data = { [COMMAND_OUTPUT_FIELD]: outcome.printed ?? outcome.told };
    outcome = await performCall(context, { tool: TRANSITION_TOOL, input: { event: DELIVER_EVENT, data } });
  }
  if (outcome.refused) throw new Error(`The state "${state}" cannot go on. ${outcome.told}`);
  if (session.run.pending) memory.commandAwaited = visit;
}
