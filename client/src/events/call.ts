import type { Call, Facts } from '@statewright/engine/internal';
import { findTool } from '@statewright/engine/tools';
import { gatherFacts, resolvePlace } from '../facts.ts';
import { gatewayTimeoutMs, postHookRequest } from '../gateway.ts';
import { errorMessage } from '../json.ts';
import { realPath } from '../real-path.ts';
import { isQuiet } from '../sessions/outage.ts';
import type { Session } from '../sessions/session.ts';
import { gatherProjectCommands } from '../tasks/project-commands.ts';
import { findMentionedWorktrees, sendWithTrees } from '../tree/session-trees.ts';
import { watchCall } from '../tree/watched-calls.ts';
import { denyLocally, sendReport } from './answers.ts';
import { isReadingTool, judgeOffline, onlyReads } from './offline.ts';
import { MAX_TASK_CHARACTERS } from './prompt.ts';
import { addSettingsWarnings, mayStartByItself, readSessionSettings, toSettingsFields } from './settings.ts';
import type { Answer, EventOfType, HostCall } from './types.ts';

/** The calls of a session with this id are judged against a trial workflow, and leave no trace. */
export const PROBE_SESSION = 'statewright-doctor';

const loadsWorkflow = ({ own, tool }: HostCall): boolean =>
  !!own && /^statewright_(load_workflow|start)$/.test(tool);

function gatherCallFacts({ options, context, project }: Session, call: Call, cwd: string | undefined): Facts {
  // The host's settings are protected only from changes, and finding their real paths is most of a read's work here.
  const paths =
    findTool(call.tool)?.kind === 'read' ? { ...options, settingsFiles: [], hookFiles: [] } : options;
  const place = resolvePlace(paths, context, project);
  const where = cwd ? { ...place, cwd: realPath(cwd, place.cwd, place.home) } : place;
  return { ...gatherFacts(call, where), ...options.traits };
}

export async function handleCall(session: Session, event: EventOfType<'call'>): Promise<Answer> {
  const { context, options } = session;
  const { own, cwd, ...call } = event.call;
  let facts: Facts;
  try {
    facts = gatherCallFacts(session, call, cwd);
  } catch (error) {
    const answer = await sendReport(session, {
      event: 'status',
      ...(await toSettingsFields(session, readSessionSettings(session), false)),
    });
    const reason = `Statewright cannot look at the files of this call, so it is refused: ${errorMessage(error)}`;
    return answer.governed ? { ...answer, verdict: 'deny', reason } : answer;
  }
  if (options.id === PROBE_SESSION) {
    const request = session.toRequest({ event: 'probe', call, facts });
    return postHookRequest(context.transport, request, gatewayTimeoutMs(context));
  }
  const command = typeof call.input.command === 'string' ? call.input.command : undefined;
  const usesSettings = command !== undefined || loadsWorkflow(event.call) || !session.cache.run;
  const settings = usesSettings ? readSessionSettings(session) : {};
  // A call starts the default workflow if that could not start with the session.
  const mayStartRun =
    loadsWorkflow(event.call) ||
    (!session.cache.run && (session.cache.governed === undefined || mayStartByItself(session, settings)));
  if (command !== undefined && (mayStartRun || session.governed))
    facts.project = await gatherProjectCommands(command, facts, settings.config?.commands, context.env);
  // A command is looked at only while the gateway hangs, to spare a read the wait.
  const reads = isQuiet(session.cache, context) ? await onlyReads(call, facts) : isReadingTool(call, facts);
  const delivery = await sendWithTrees(
    session,
    {
      event: 'call',
      id: event.id,
      call,
      facts,
      own,
      person: event.person,
      task: event.task?.slice(0, MAX_TASK_CHARACTERS),
      ...(mayStartRun && (await toSettingsFields(session, settings, true))),
    },
    { need: reads ? 'optional' : 'needed', findOtherRoots: () => findMentionedWorktrees(facts, command) },
  );
  if ('fault' in delivery) return judgeOffline(session, event, facts, delivery.fault);
  const { reply } = delivery;
  if (reply.verdict !== 'allow') return reply;
  try {
    // Before a load runs, so that no crash can leave a run that this machine does not know of.
    if (loadsWorkflow(event.call))
      context.sessions.update(session.cache, () => ({ governed: true, loadingCall: event.id }));
    if (reply.watch_call) await watchCall(session, { id: event.id, kind: reply.watch_call, command }, facts);
    return loadsWorkflow(event.call) ? addSettingsWarnings(reply, settings) : reply;
  } catch (error) {
    const remedy = 'The user can set XDG_STATE_HOME to a folder that can be written.';
    return denyLocally(session, `Statewright cannot record this session (${errorMessage(error)}). ${remedy}`);
  }
}
