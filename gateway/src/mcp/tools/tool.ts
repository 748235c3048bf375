import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { Problem } from '../../errors.ts';
import { parse } from '../../http/parse.ts';
import type { Services } from '../../services.ts';
import { currentRun, type Caller, type Current } from '../caller.ts';

export const PREFIX = 'statewright_';

/** Under the minute after which many clients give up on a call. */
export const LONGEST_WAIT_SECONDS = 45;

export const runId = z.string().optional().describe('Only when a result asked for it');

export interface WorkflowTool {
  listed: Tool;
  call(services: Services, caller: Caller, args: Record<string, unknown>): Promise<object>;
}

interface Spec<Shape extends z.ZodRawShape> {
  description: string;
  input: Shape;
  readOnly?: true;
  run(services: Services, caller: Caller, args: z.output<z.ZodObject<Shape>>): Promise<object>;
}

function decoded(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Models send null or "" for an argument that they mean to leave out, and JSON text for what is not text. */
const asMeant = (args: Record<string, unknown>, shape: z.ZodRawShape) =>
  Object.fromEntries(
    Object.entries(shape).flatMap(([name, schema]) => {
      const given = args[name];
      const isEncoded = typeof given === 'string' && !z.safeParse(schema, given).success;
      const value = isEncoded ? decoded(given || 'null') : given;
      return value == null ? [] : [[name, value] as const];
    }),
  );

export function defineTool<Shape extends z.ZodRawShape>(
  name: string,
  { description, input, readOnly, run }: Spec<Shape>,
): WorkflowTool {
  const schema = z.object(input);
  const { properties, required } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return {
    listed: {
      name: PREFIX + name,
      description,
      inputSchema: { type: 'object', properties: properties as Record<string, object>, required },
      annotations: { readOnlyHint: readOnly ?? false, destructiveHint: false, openWorldHint: false },
    },
    call: (services, caller, args) => run(services, caller, parse(schema, asMeant(args, input), 'arguments')),
  };
}

export function noRun(current?: Current): Problem {
  const { pin, run } = current?.record ?? {};
  const next =
    run?.status === 'paused'
      ? `The run of ${JSON.stringify(pin?.name)} is paused: load it with resume: true to go on.`
      : `Start one with ${PREFIX}load_workflow; ${PREFIX}list_workflows has the names.`;
  return new Problem(409, 'no_run', `No active workflow. ${next}`);
}

export const wasLeft = ({ record: { run } }: Current): boolean =>
  run.status === 'paused' || run.status === 'abandoned';

/** A run that reached a final state still counts, so that the agent can see how it ended. */
export async function requireRun(services: Services, caller: Caller): Promise<Current> {
  const current = await currentRun(services, caller);
  if (!current || wasLeft(current)) throw noRun(current);
  return current;
}
