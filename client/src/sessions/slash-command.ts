// `/statewright …` is carried out here, so it does not depend on a model understanding it.
import type { McpToolResult } from '@statewright/api/client';
import { requireCredentials } from '../credentials.ts';
import { errorMessage } from '../json.ts';
import { requestJson } from '../transport.ts';
import { gatewayTimeoutMs } from './gateway.ts';
import { Session, type Answer, type SessionOptions } from './session.ts';

export const SLASH_USAGE = 'list | start <workflow> [task] | status | stop';

const TOOLS = new Map([
  ['list', 'statewright_list_workflows'],
  ['start', 'statewright_load_workflow'],
  ['status', 'statewright_get_status'],
  ['stop', 'statewright_deactivate'],
]);

/** What a host gives its model in place of the command. */
export const SLASH_PROMPT = `The user typed: /statewright $ARGUMENTS

Statewright has carried this out and gives its result beside this message. Tell the user that result briefly. \
If a workflow was started and a task follows its name, do that task under the workflow. \
Only if no result is given, call the matching statewright tool yourself (${[...TOOLS.values()].join(', ')}).
`;

/** The words after `/statewright`, if the prompt is that command. */
export const matchSlashCommand = (prompt: string): string | undefined =>
  /^\s*\/statewright(?::statewright)?(?:\s+|$)(.*)/s.exec(prompt)?.[1];

/** A workflow's name with spaces in it goes in quotes. */
export function parseSlashCommand(words: string): { tool?: string; name?: string; task: string } {
  const [, verb = '', double, single, plain, task = ''] =
    /^(\S*)\s*(?:"([^"]+)"|'([^']+)'|(\S+))?\s*(.*)/s.exec(words.trim()) ?? [];
  return { tool: TOOLS.get(verb.toLowerCase() || 'status'), name: double ?? single ?? plain, task };
}

async function carryOut(options: SessionOptions, words: string): Promise<string> {
  const { tool, name } = parseSlashCommand(words);
  const starts = tool === TOOLS.get('start');
  if (!tool || (starts && !name)) return `Nothing was done. Usage: /statewright ${SLASH_USAGE}`;
  const input = starts ? { name } : {};
  const { verdict, reason, stamp } = await new Session(options).call(`slash-${Date.now()}`, {
    tool,
    input,
    own: true,
  });
  if (verdict !== 'allow') return `Refused. ${reason}`;
  const params = { name: tool, arguments: { ...input, _session: stamp } };
  const { result, error } = (await requestJson(requireCredentials(), {
    method: 'POST',
    path: '/mcp',
    body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
    timeout: gatewayTimeoutMs(true),
  })) as { result?: McpToolResult; error?: { message: string } };
  return `${result && !result.isError ? '' : 'Refused. '}${result?.content[0]?.text ?? error?.message}`;
}

/** A person's prompt, which may be the command. */
export async function answerPrompt(options: SessionOptions, words: string | undefined): Promise<Answer> {
  const session = new Session(options);
  if (words === undefined) return session.prompt();
  // As a prompt the command would start the default workflow first, which is only worth it to lift a hold.
  if (session.governed && session.run?.status === 'failed') await session.prompt();
  const result = await carryOut(options, words).catch(errorMessage);
  const answer = await new Session(options).status();
  return { ...answer, notes: [`Result of the user's /statewright command: ${result}`] };
}
