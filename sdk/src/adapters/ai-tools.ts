import { jsonSchema, type Tool, type ToolSet } from 'ai';
import { formatOutput, joinLines } from '../tools/results.ts';
import { TRANSITION_TOOL } from '../tools/transition.ts';
import type * as sdk from '../types.ts';

type ExecuteOptions = Parameters<NonNullable<Tool['execute']>>[1];
type ModelOutput = Awaited<ReturnType<NonNullable<Tool['toModelOutput']>>>;

/** The AI SDK's loop goes on only after a tool call, so a send-back takes the form of one. No model sees this tool. */
export const SEND_BACK_TOOL = 'statewright_send_back';

const sendBackTool: Tool<{ reason: string }, string> = {
  inputSchema: jsonSchema({ type: 'object' }),
  execute: ({ reason }) => reason,
};

const isAsyncIterable = (value: unknown): value is AsyncIterable<unknown> =>
  typeof value === 'object' && value !== null && Symbol.asyncIterator in value;

/** A tool that yields has not ended until its last value, which is its result. */
async function runToEnd(tool: Tool, input: sdk.Fields, { context }: sdk.CallOptions): Promise<unknown> {
  const result: unknown = tool.execute?.(input, context as ExecuteOptions);
  if (!isAsyncIterable(result)) return result;
  let last: unknown;
  for await (const value of result) last = value;
  return last;
}

function addNotes(shown: ModelOutput, notes: string[]): ModelOutput {
  if (notes.length === 0 || shown.type === 'execution-denied') return shown;
  if (shown.type === 'content')
    return { ...shown, value: [...shown.value, { type: 'text', text: joinLines(...notes) }] };
  const value = joinLines(formatOutput(shown.value), ...notes);
  return { ...shown, type: shown.type.startsWith('error') ? 'error-text' : 'text', value };
}

/** The tools as the AI SDK runs them. Their outputs stay as they are, and only the model is shown the notes. */
export function governTools(
  session: sdk.Session,
  tools: Record<string, Tool>,
  judgeAs: Record<string, sdk.JudgedAs | undefined>,
) {
  const unknown = Object.keys(judgeAs).find((name) => !Object.hasOwn(tools, name));
  if (unknown) throw new Error(`judgeAs names "${unknown}", which is none of the tools.`);
  const entries = Object.entries(tools);
  const governed = session.wrapTools(
    Object.fromEntries(
      entries.map(([name, tool]) => {
        const execute = tool.execute && runToEnd.bind(undefined, tool);
        return [name, { judgeAs: judgeAs[name], execute } as sdk.Tool];
      }),
    ),
  );
  const notesByCall = new Map<string, string[]>();

  const governTool = (name: string, tool: Tool): Tool =>
    ({
      ...tool,
      async execute(input: unknown, options: ExecuteOptions) {
        const result = await governed.call(name, input, { signal: options.abortSignal, context: options });
        if (result.status !== 'done') throw new Error(result.text, { cause: result.output });
        if (result.notes.length > 0) notesByCall.set(options.toolCallId, result.notes);
        else notesByCall.delete(options.toolCallId);
        return name === TRANSITION_TOOL.name ? result.text : result.output;
      },
      async toModelOutput(call) {
        const { output = null, toolCallId } = call;
        const plain: ModelOutput =
          typeof output === 'string'
            ? { type: 'text', value: output }
            : { type: 'json', value: JSON.parse(JSON.stringify(output)) };
        return addNotes((await tool.toModelOutput?.(call)) ?? plain, notesByCall.get(toolCallId) ?? []);
      },
    }) as Tool;

  const { name, description, inputSchema } = TRANSITION_TOOL;
  const transition = {
    description,
    inputSchema: jsonSchema(inputSchema as Parameters<typeof jsonSchema>[0]),
  };
  const toolSet: ToolSet = Object.fromEntries(entries.map(([name, tool]) => [name, governTool(name, tool)]));
  return {
    governed,
    toolSet: { ...toolSet, [name]: governTool(name, transition), [SEND_BACK_TOOL]: sendBackTool },
  };
}
