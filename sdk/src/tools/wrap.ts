import { errorMessage, isObject } from '@statewright/client';
import { randomUUID } from 'node:crypto';
import type { CallOptions, Fields, GovernedTools, Session, Tool, ToolResult } from '../types.ts';
import { CallQueue } from './call-queue.ts';
import { mapTool, type ToolMapping } from './mapping.ts';
import { joinLines, readReturned, readThrown, refuse } from './results.ts';
import { callTransition, TRANSITION_TOOL } from './transition.ts';

interface WrappedTool {
  name: string;
  tool: Tool;
  mapping: ToolMapping;
}

function wrapTool([name, tool]: [string, Tool]): WrappedTool {
  if (/^statewright_/i.test(name))
    throw new Error(`The tool "${name}" needs another name: "statewright_" is taken.`);
  if (typeof tool.execute !== 'function')
    throw new Error(`The tool "${name}" has no execute function, so its calls could not be stopped.`);
  return { name, tool, mapping: mapTool(name, tool.judgeAs) };
}

async function execute({ tool, mapping }: WrappedTool, input: Fields, options: CallOptions) {
  try {
    const output = await tool.execute(input, options);
    return { status: 'done', output, ...readReturned(output, mapping.isShell) } as const;
  } catch (error) {
    return { status: 'failed', output: error, ...readThrown(error, mapping.isShell) } as const;
  }
}

async function judgeAndRun(
  session: Session,
  wrapped: WrappedTool,
  input: Fields,
  options: CallOptions,
): Promise<ToolResult> {
  const { mapping } = wrapped;
  const { signal } = options;
  // Not the model's id for the call: some models repeat theirs, and the engine counts an id once.
  const id = randomUUID();
  const verdict = await session.judge({ id, ...mapping.toCall(input) }, options);
  if (!verdict.allowed) return refuse(verdict.reason);
  if (signal?.aborted) {
    await session.report({ id, status: 'failed' }, options);
    signal.throwIfAborted();
  }
  const { command } = verdict;
  const { report, text, ...result } = await execute(
    wrapped,
    command ? mapping.withCommand(input, command) : input,
    options,
  );
  // What a command printed before it was cut short proves nothing.
  const ending = signal?.aborted ? { status: report.status } : report;
  const notes = [...verdict.notes, ...(await session.report({ id, ...ending }, options))];
  signal?.throwIfAborted();
  return { ...result, text: joinLines(text, ...notes), notes };
}

export function wrapTools(session: Session, given: Record<string, Tool>): GovernedTools {
  const tools = Object.entries(given).map(wrapTool);
  const queue = new CallQueue();

  async function list() {
    const offered = await session.filterTools(tools.map(({ mapping }) => mapping.tool));
    const specs = tools
      .filter(({ mapping }) => offered.includes(mapping.tool))
      .map(({ name, tool: { description, inputSchema } }) => ({ name, description, inputSchema }));
    return [...specs, TRANSITION_TOOL];
  }

  async function call(name: string, input: unknown, options: CallOptions): Promise<ToolResult> {
    if (!isObject(input)) return refuse(`The arguments of ${name} must be an object.`);
    if (name === TRANSITION_TOOL.name) return queue.run(false, () => callTransition(session, input, options));
    const wrapped = tools.find((tool) => tool.name === name);
    if (wrapped)
      return queue.run(wrapped.mapping.onlyReads, () => judgeAndRun(session, wrapped, input, options));
    const names = (await list()).map((tool) => tool.name);
    return refuse(`There is no tool ${JSON.stringify(name)}. You can use ${names.join(', ')}.`);
  }

  return {
    list,
    call: (name, input, options = {}) =>
      call(name, input ?? {}, options).catch((error: unknown) => {
        options.signal?.throwIfAborted();
        return refuse(errorMessage(error));
      }),
  };
}
