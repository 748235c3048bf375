// Small local models often know the right call but not how to make it. A recovered call is judged like any other.
import { findWrittenCalls, TOOL_PREFIX, type JsonObject } from '@statewright/client';
import { findTool } from '@statewright/engine/tools';
import { renameFields } from '../shared/payload.ts';
import type { ContentBlock, PiMessage, ToolCallBlock } from './extension-api.ts';

type NamedCall = Pick<ToolCallBlock, 'name' | 'arguments'>;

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

/** The tool that a name means: by another host's spelling, or without the prefix of our server. */
function resolveToolName(name: string, tools: string[]): string | undefined {
  if (tools.includes(name)) return name;
  const bare = name.replace(/^functions\./, '');
  const entry = findTool(bare);
  const ours = [bare, TOOL_PREFIX + bare].map((tool) => `mcp__statewright__${tool}`);
  return tools.find((tool) => tool === bare || ours.includes(tool) || (entry && findTool(tool) === entry));
}

function toPiArguments(tool: string, args: JsonObject): JsonObject {
  if (!/^(read|write|edit|bash|grep|find|ls)$/.test(tool)) return args;
  const { oldText, newText, ...rest } = renameFields(args, { ...FIELDS, ...EDIT_FIELDS });
  return oldText === undefined ? rest : { ...rest, edits: [{ oldText, newText }] };
}

export const isCall = (block: ContentBlock): block is ToolCallBlock => block.type === 'toolCall';

/** The model's message with its calls put right; undefined when there is nothing to mend. */
export function recoverCalls(message: PiMessage, tools: string[]): PiMessage | undefined {
  const repairCall = <Call extends NamedCall>(call: Call): Call | undefined => {
    const name = resolveToolName(call.name, tools);
    return name === undefined ? undefined : { ...call, name, arguments: toPiArguments(name, call.arguments) };
  };
  if (message.content.some(isCall)) {
    const content = message.content.map((block) => (isCall(block) && repairCall(block)) || block);
    return JSON.stringify(content) === JSON.stringify(message.content) ? undefined : { ...message, content };
  }
  if (message.stopReason !== 'stop') return undefined;
  const calls = message.content
    .flatMap((block) => (block.type === 'text' ? findWrittenCalls(block.text) : []))
    .flatMap(({ tool, input }) => repairCall({ name: tool, arguments: input }) ?? [])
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
