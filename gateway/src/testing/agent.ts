import { randomUUID } from 'node:crypto';
import { createClient, type ApiClient } from '@statewright/api/client';

export const ROOT = '/project';

/** Calls a workflow tool, and returns its JSON with `isError`. */
export async function tool(api: ApiClient, name: string, args = {}) {
  const { content, isError = false } = await api.callTool(`statewright_${name}`, args);
  const text = content[0]?.text ?? '';
  return { isError, ...(text.startsWith('{') ? JSON.parse(text) : { error: text }) };
}

/** Speaks to the gateway as a host's hook and MCP client do, for one session in a project where every file exists. */
export function createAgent(
  url: string,
  key: string,
  settings?: object,
  session: string = randomUUID(),
  actor?: string,
) {
  const api = createClient({ url, token: key });
  const hook = (event: object) =>
    api.request('POST /api/hook', {
      body: { host: 'test', session, actor, project: ROOT, settings, ...event } as never,
    });

  function ask(name: string, input: Record<string, unknown> = {}, more = {}) {
    const path = input.file_path as string | undefined;
    const files = path ? { [path]: { real: `${ROOT}/${path}`, exists: true, lines: 1 } } : {};
    const facts = { root: ROOT, cwd: ROOT, temp: ['/tmp'], files };
    return hook({ event: 'call', id: randomUUID(), call: { tool: name, input }, facts, ...more });
  }

  /** Asks, and reports the result if the call is allowed. `after` is the reply to that. */
  async function use(name: string, input: Record<string, unknown>, result = {}) {
    const id = randomUUID();
    const reply = await ask(name, input, { id });
    const after =
      reply.verdict === 'allow' ? await hook({ event: 'result', id, status: 'done', ...result }) : undefined;
    return { ...reply, after };
  }

  async function mcp(name: string, args = {}) {
    const { stamp } = await ask(`statewright_${name}`, {}, { own: true });
    return tool(api, name, { ...args, _session: stamp });
  }

  return {
    api,
    key,
    session,
    hook,
    ask,
    use,
    mcp,
    load: (name: string, more = {}) => mcp('load_workflow', { name, ...more }),
    send: (event: string, data?: object) => mcp('transition', { event, data }),
    bash: (command: string, exit_code = 0) => use('Bash', { command }, { exit_code }),
    edit: (file_path: string, new_string = 'new') =>
      use('Edit', { file_path, old_string: 'old', new_string }),
    subagent: (name: string) => createAgent(url, key, settings, session, name),
  };
}
