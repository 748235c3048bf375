// An agent with no model and no host. It sends Claude Code's payloads to the built hook, and really does what is allowed.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ROOT } from './stack.ts';

const HOOK = join(ROOT, 'dist/statewright-hook.cjs');

/** The machine's environment must hold the gateway's address and an agent key. */
export function createHookedAgent(stack, machine, session_id = randomUUID()) {
  const key = machine.env.STATEWRIGHT_API_KEY;
  let runId;

  async function hook(hook_event_name, payload = {}, cwd = machine.project) {
    const input = JSON.stringify({ session_id, cwd, hook_event_name, ...payload });
    const more = { CLAUDE_PROJECT_DIR: machine.project };
    const { status, stdout, stderr } = await machine.run(process.execPath, [HOOK, 'claude-code'], {
      input,
      more,
    });
    if (status !== 0 || stderr) throw new Error(`The hook failed with ${status}: ${stderr}`);
    return stdout ? JSON.parse(stdout) : {};
  }

  /** `told` is all that the model would see of Statewright, and `shown` all that the person would. */
  async function use(tool_name, tool_input, perform, cwd?) {
    const call = { tool_name, tool_input, tool_use_id: randomUUID() };
    const before = await hook('PreToolUse', call, cwd);
    const { permissionDecision, permissionDecisionReason, updatedInput } = before.hookSpecificOutput ?? {};
    if (permissionDecision === 'deny') return { refused: true, told: permissionDecisionReason };
    const { response, error, ...done } = await perform(updatedInput ?? tool_input);
    const after = await (error === undefined
      ? hook('PostToolUse', { ...call, tool_response: response }, cwd)
      : hook('PostToolUseFailure', { ...call, error }, cwd));
    const gather = (read) => [before, after].flatMap((reply) => read(reply) ?? []).join('\n');
    const told = gather((reply) => reply.hookSpecificOutput?.additionalContext);
    return { ...done, refused: false, told, shown: gather((reply) => reply.systemMessage) };
  }

  /** As `use`, but a refusal is the test's mistake. */
  async function mustUse(...args: Parameters<typeof use>) {
    const outcome = await use(...args);
    if (outcome.refused) throw new Error(`${args[0]} was refused: ${outcome.told}`);
    return outcome;
  }

  async function runCommand({ command }, cwd) {
    const { status, stdout } = await machine.run('bash', ['-c', `exec 2>&1\n${command}`], { cwd });
    const exitCode = status ?? 137;
    const response = { stdout, stderr: '', interrupted: false };
    return {
      exitCode,
      output: stdout,
      response,
      error: exitCode === 0 ? undefined : `Exit code ${exitCode}\n${stdout}`,
    };
  }

  const writing = (path, change) => () => {
    machine.write(path, change());
    return { response: {} };
  };

  const agent = {
    hook,
    tryBash: (command, cwd = machine.project) =>
      use('Bash', { command }, (input) => runCommand(input, cwd), cwd),
    bash: (command, cwd = machine.project) =>
      mustUse('Bash', { command }, (input) => runCommand(input, cwd), cwd),
    tryWrite: (path, content) =>
      use(
        'Write',
        { file_path: machine.path(path), content },
        writing(path, () => content),
      ),
    write: (path, content) =>
      mustUse(
        'Write',
        { file_path: machine.path(path), content },
        writing(path, () => content),
      ),
    edit(path, old_string, new_string) {
      if (!machine.read(path).includes(old_string)) throw new Error(`${path} does not hold ${old_string}`);
      const replace = () => machine.read(path).replace(old_string, () => new_string);
      return mustUse(
        'Edit',
        { file_path: machine.path(path), old_string, new_string },
        writing(path, replace),
      );
    },
    async tool(name, input = {}) {
      const { result, ...outcome } = await mustUse(
        `mcp__statewright__statewright_${name}`,
        input,
        async (args) => {
          const result = await stack.tool(key, name, args);
          const text = JSON.stringify(result);
          return { result, response: [{ type: 'text', text }], error: result.isError ? text : undefined };
        },
      );
      return { ...outcome, ...result };
    },
    async load(name, ...events) {
      ({ run_id: runId } = await agent.tool('load_workflow', { name }));
      for (const event of events) await agent.send(event);
    },
    send: (event) => agent.tool('transition', { event }),
    stop: (last_assistant_message, stop_hook_active = false) =>
      hook('Stop', { last_assistant_message, stop_hook_active }),
    /** The run as the gateway has it. */
    async run() {
      runId ??= (await agent.tool('get_state')).run_id;
      return stack.api('GET', `/api/runs/${runId}`);
    },
  };
  return agent;
}
