// `/statewright …` is carried out here, so it does not depend on a model understanding it.
import { callGatewayTool, gatewayTimeoutMs } from '../gateway.ts';
import { errorMessage } from '../json.ts';
import { Session } from '../sessions/session.ts';
import { parseSlashCommand, SLASH_USAGE } from '../slash-command.ts';
import { sendReport } from './answers.ts';
import { handleCall } from './call.ts';
import { handlePrompt } from './prompt.ts';
import type { Answer, EventOfType } from './types.ts';

/** Calls the workflow tool that the words name, as the agent would, and gives the text of its result. */
async function runCommand(session: Session, words: string): Promise<string> {
  const { context } = session;
  const { tool, name, task } = parseSlashCommand(words);
  const starts = tool === 'statewright_load_workflow';
  if (!tool || (starts && !name)) return `Nothing was done. Usage: /statewright ${SLASH_USAGE}`;
  const input = starts ? { name } : {};
  const { verdict, reason, stamp } = await handleCall(session, {
    type: 'call',
    id: `slash-${context.now()}`,
    call: { tool, input, own: true },
    person: true,
    task: (starts && task) || undefined,
  });
  if (verdict !== 'allow') return `Refused. ${reason}`;
  const stamped = { ...input, _session: stamp };
  const { text, isError } = await callGatewayTool(
    context.transport,
    tool,
    stamped,
    gatewayTimeoutMs(context),
  );
  return isError ? `Refused. ${text}` : text;
}

export async function handleCommand(session: Session, { words }: EventOfType<'command'>): Promise<Answer> {
  // A prompt would start the default workflow first. It is sent only to free a session that a failed run holds.
  if (session.governed && session.cache.run?.status === 'failed')
    await handlePrompt(session, { type: 'prompt', person: true });
  const result = await runCommand(session, words).catch(errorMessage);
  // A new Session, since a load has changed the stored cache.
  const answer = await sendReport(new Session(session.options, session.context), { event: 'status' });
  return { ...answer, notes: [`Result of the user's /statewright command: ${result}`] };
}
