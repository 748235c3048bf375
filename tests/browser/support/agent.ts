import { randomUUID } from 'node:crypto';

/** A host with its hook installed, speaking to the gateway as the plugins do. */
export async function startAgent(stack, { key = undefined, project = '/home/dev/shop' } = {}) {
  key ??= await stack.makeKey();
  const origin = { host: 'claude-code', session: randomUUID(), project };
  const facts = { root: project, cwd: project, temp: ['/tmp'] };
  const hook = (event) => stack.api('POST', '/api/hook', { ...origin, ...event }, key);
  const { stamp } = await hook({ event: 'start' });
  const tool = (name, args = {}) => stack.tool(key, name, { ...args, _session: stamp });

  /** Asks for a call and, if it is allowed, reports its result. Resolves with the verdict. */
  async function call(tool, input, exit_code = undefined) {
    const id = randomUUID();
    const files = input.file_path && {
      [input.file_path]: { real: input.file_path, exists: true, lines: 80 },
    };
    const { verdict } = await hook({ event: 'call', id, call: { tool, input }, facts: { ...facts, files } });
    if (verdict === 'allow') await hook({ event: 'result', id, status: 'done', exit_code });
    return verdict;
  }

  return {
    key,
    tool,
    /** Resolves with the run's id. */
    async load(name, more = {}) {
      const loaded = await tool('load_workflow', { name, ...more });
      if (loaded.isError) throw new Error(JSON.stringify(loaded));
      return loaded.run_id;
    },
    send: (event, data = undefined) => tool('transition', { event, data }),
    read: (file) => call('Read', { file_path: `${project}/${file}` }),
    edit: (file) => call('Edit', { file_path: `${project}/${file}`, old_string: 'a', new_string: 'b\nc' }),
    bash: (command, exitCode = 0) => call('Bash', { command }, exitCode),
  };
}
