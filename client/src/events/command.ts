// `/statewright …` is carried out here, so it does not depend on a model understanding it.
import type { McpToolResult } from '@statewright/api/client';
import { gatewayTimeoutMs } from '../gateway.ts';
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
  const params = { name: tool, arguments: { ...input, _session: stamp } };
  const { result, error } = (await context.transport.request({
    method: 'POST',
    path: '/mcp',
    body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
    timeout: gatewayTimeoutMs(context),
  })) as { result?: McpToolResult; error?: { message: string } };
  return `${result && !result.isError ? '' : 'Refused. '}${result?.content[0]?.text ?? error?.message}`;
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
