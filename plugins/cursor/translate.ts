import type { CallResult } from '@statewright/api';
import { TOOL_PREFIX, type HostCall, type JsonObject } from '@statewright/client';
import { blocksText, objectOf, ownCall, required, textOf } from '../shared/payload.ts';

/** Cursor sends some objects as JSON text. */
function decoded(value: unknown): JsonObject {
  try {
    return objectOf(typeof value === 'string' ? JSON.parse(value) : value);
  } catch {
    return {};
  }
}

/** On Windows it writes a folder as `/c:/project`. */
export const folderOf = (value: unknown): string | undefined => textOf(value)?.replace(/^\/(?=[a-z]:)/i, '');

/** Of `preToolUse`, which does not name an MCP tool's server: any but a workflow tool waits for `mcpCallOf`. */
export function callOf(payload: JsonObject): HostCall | undefined {
  const tool = required(payload, 'tool_name');
  const input = decoded(payload.tool_input);
  if (tool.startsWith('MCP:')) {
    return tool.startsWith(`MCP:${TOOL_PREFIX}`) ? ownCall(tool.slice('MCP:'.length), input) : undefined;
  }
  const file_path = input.file_path ?? input.path;
  switch (tool) {
    case 'Shell':
      return { tool: 'Bash', input, cwd: folderOf(input.working_directory) ?? folderOf(input.cwd) };
    case 'Write':
    case 'StrReplace':
      return 'old_string' in input
        ? { tool: 'Edit', input: { ...input, file_path } }
        : { tool: 'Write', input: { file_path, content: input.content ?? input.contents } };
    case 'Delete':
      return {
        tool: 'Patch',
        input: { patch: `*** Begin Patch\n*** Delete File: ${String(file_path)}\n*** End Patch` },
      };
    case 'Task':
      return { tool: 'Agent', input };
    default:
      return { tool, input };
  }
}

/** Of `beforeMCPExecution`. */
export function mcpCallOf(payload: JsonObject): HostCall {
  const tool = required(payload, 'tool_name');
  const server = textOf(payload.mcp_server_name) ?? 'unknown';
  const input = decoded(payload.tool_input);
  const ours = /^((user|project-\d+-.+)-)?statewright$/.test(server);
  return ours ? ownCall(tool, input) : { tool: `mcp__${server}__${tool}`, input };
}

export function resultOf(payload: JsonObject): CallResult & { run_id?: string } {
  const id = required(payload, 'tool_use_id');
  const shell = payload.tool_name === 'Shell';
  if (payload.hook_event_name === 'postToolUseFailure') {
    return { id, status: shell ? 'done' : 'failed', output: textOf(payload.error_message) };
  }
  const told = decoded(payload.tool_output);
  const loaded = /^MCP:statewright_(load_workflow|start)$/.test(String(payload.tool_name));
  return {
    id,
    status: 'done',
    output: textOf(payload.tool_output),
    exit_code: shell && typeof told.exitCode === 'number' ? told.exitCode : undefined,
    run_id: loaded ? textOf(told.run_id ?? decoded(blocksText(told.content)).run_id) : undefined,
  };
}
