// Small local models often know the right call but not how to make it. A recovered call is judged like any other.
import { isObject, TOOL_PREFIX, type JsonObject } from '@statewright/client';
import { findTool } from '@statewright/engine/tools';
import { asObject, renameFields } from '../shared/payload.ts';
import type { ContentBlock, PiMessage, ToolCallBlock } from './extension-api.ts';

type Written = Pick<ToolCallBlock, 'name' | 'arguments'>;

const FIELDS = {
  file_path: 'path',
  filePath: 'path',
  filename: 'path',
  file: 'path',
  cmd: 'command',
  contents: 'content',
};
const EDIT_FIELDS = {
  old_string: 'oldText',
  oldString: 'oldText',
  new_string: 'newText',
  newString: 'newText',
};

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The tool that a name means: by another host's spelling, or without the prefix of our server. */
function meant(name: string, tools: string[]): string | undefined {
  if (tools.includes(name)) return name;
  const bare = name.replace(/^functions\./, '');
  const entry = findTool(bare);
  const ours = [bare, TOOL_PREFIX + bare].map((tool) => `mcp__statewright__${tool}`);
  return tools.find((tool) => tool === bare || ours.includes(tool) || (entry && findTool(tool) === entry));
}

function argumentsFor(tool: string, args: JsonObject): JsonObject {
  if (!/^(read|write|edit|bash|grep|find|ls)$/.test(tool)) return args;
  const { oldText, newText, ...rest } = renameFields(args, { ...FIELDS, ...EDIT_FIELDS });
  return oldText === undefined ? rest : { ...rest, edits: [{ oldText, newText }] };
}

function fromJson(value: unknown): Written[] {
  if (Array.isArray(value)) return value.flatMap(fromJson);
  if (!isObject(value)) return [];
  if (value.tool_calls || isObject(value.function)) return fromJson(value.tool_calls ?? value.function);
  const name = value.name ?? value.tool;
  const given = value.arguments ?? value.parameters ?? value.args ?? value.input;
  if (typeof name !== 'string' || given === undefined) return [];
  return [{ name, arguments: asObject(typeof given === 'string' ? parsed(given) : given) }];
}

const STRUCTURED = new Set(['edits', 'data', 'inputs']);

/** `<function=read><parameter=path>a.txt</parameter></function>`, as Qwen's coder models write it. */
const fromTags = (text: string): Written[] =>
  [...text.matchAll(/<function=([\w.-]+)>(.*?)<\/function>/gs)].map(([, name = '', body = '']) => ({
    name,
    arguments: Object.fromEntries(
      [...body.matchAll(/<parameter=(\w+)>\n?(.*?)\n?<\/parameter>/gs)].map(([, field = '', value = '']) => [
        field,
        STRUCTURED.has(field) ? (parsed(value) ?? value) : value,
      ]),
    ),
  }));

/** Only calls in a model's call tags, or a reply that is nothing else: an example amid prose must not run. */
function fromText(text: string): Written[] {
  const tagged = [...text.matchAll(/<tool_call>(.*?)(?:<\/tool_call>|$)/gs)].map(([, inner = '']) => inner);
  const whole = text.trim().replace(/^```\w*|```$|^\[TOOL_CALLS\]/g, '');
  return (tagged.length > 0 ? tagged : [whole]).flatMap((part) =>
    part.trim().startsWith('<function=') ? fromTags(part) : fromJson(parsed(part)),
  );
}

export const isCall = (block: ContentBlock): block is ToolCallBlock => block.type === 'toolCall';

/** The model's message with its calls put right; undefined when there is nothing to mend. */
export function recoverCalls(message: PiMessage, tools: string[]): PiMessage | undefined {
  const mend = <Call extends Written>(call: Call): Call | undefined => {
    const name = meant(call.name, tools);
    return name === undefined ? undefined : { ...call, name, arguments: argumentsFor(name, call.arguments) };
  };
  if (message.content.some(isCall)) {
    const content = message.content.map((block) => (isCall(block) && mend(block)) || block);
    return JSON.stringify(content) === JSON.stringify(message.content) ? undefined : { ...message, content };
  }
  if (message.stopReason !== 'stop') return undefined;
  const calls = message.content
    .flatMap((block) => (block.type === 'text' ? fromText(block.text) : []))
    .flatMap((written) => mend(written) ?? [])
    .map((call): ContentBlock => ({
      type: 'toolCall',
      id: `call_${crypto.randomUUID().slice(0, 8)}`,
      ...call,
    }));
  if (calls.length === 0) return undefined;
  return {
    ...message,
    stopReason: 'toolUse',
    content: [...message.content.filter(({ type }) => type !== 'text'), ...calls],
  };
}
