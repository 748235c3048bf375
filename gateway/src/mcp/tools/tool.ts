import type { Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { HttpError } from '../../errors.ts';
import { parseWithSchema } from '../../http/parse.ts';
import type { Services } from '../../services.ts';
import { findCurrentRun, type ToolCaller, type CurrentRun } from '../caller.ts';

export const TOOL_PREFIX = 'statewright_';

/** Under the minute after which many clients give up on a call. */
export const MAX_WAIT_SECONDS = 45;

export const runIdArgument = z.string().optional().describe('Only when a result asked for it');

export interface WorkflowTool {
  listed: Tool;
  call(services: Services, caller: ToolCaller, args: Record<string, unknown>): Promise<object>;
}

interface ToolSpec<Shape extends z.ZodRawShape> {
  description: string;
  input: Shape;
  readOnly?: true;
  run(services: Services, caller: ToolCaller, args: z.output<z.ZodObject<Shape>>): Promise<object>;
}

function parseJsonOrKeep(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Models send null or "" for an argument that they mean to leave out, and JSON text for what is not text. */
const normalizeArguments = (args: Record<string, unknown>, shape: z.ZodRawShape) =>
  Object.fromEntries(
    Object.entries(shape).flatMap(([name, schema]) => {
      const given = args[name];
      const isEncoded = typeof given === 'string' && !z.safeParse(schema, given).success;
      const value = isEncoded ? parseJsonOrKeep(given || 'null') : given;
      return value == null ? [] : [[name, value] as const];
    }),
  );

export function defineTool<Shape extends z.ZodRawShape>(
  name: string,
  { description, input, readOnly, run }: ToolSpec<Shape>,
): WorkflowTool {
  const schema = z.object(input);
  const { properties, required } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return {
    listed: {
      name: TOOL_PREFIX + name,
      description,
      inputSchema: { type: 'object', properties: properties as Tool['inputSchema']['properties'], required },
      annotations: { readOnlyHint: readOnly ?? false, destructiveHint: false, openWorldHint: false },
    },
    call: (services, caller, args) =>
      run(services, caller, parseWithSchema(schema, normalizeArguments(args, input), 'arguments')),
  };
}

export function noRunError(current?: CurrentRun): HttpError {
  const { pin, run } = current?.record ?? {};
  const next =
    run?.status === 'paused'
      ? `The run of ${JSON.stringify(pin?.name)} is paused: load it with resume: true to go on.`
      : `Start one with ${TOOL_PREFIX}load_workflow; ${TOOL_PREFIX}list_workflows has the names.`;
  return new HttpError(409, 'no_run', `No active workflow. ${next}`);
}

export const isPausedOrAbandoned = ({ record: { run } }: CurrentRun): boolean =>
  run.status === 'paused' || run.status === 'abandoned';

/** A run that reached a final state still counts, so that the agent can see how it ended. */
export async function requireRun(services: Services, caller: ToolCaller): Promise<CurrentRun> {
  const current = await findCurrentRun(services, caller);
  if (!current || isPausedOrAbandoned(current)) throw noRunError(current);
  return current;
}
