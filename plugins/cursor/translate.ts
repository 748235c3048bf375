import { TOOL_PREFIX, type HostCall, type HostResult, type JsonObject } from '@statewright/client';
import { joinTextBlocks, decodeObject, createOwnCall, requireText, asText } from '../shared/payload.ts';

/** On Windows it writes a folder as `/c:/project`. */
export const parseFolder = (value: unknown): string | undefined =>
  asText(value)?.replace(/^\/(?=[a-z]:)/i, '');

/** Of `preToolUse`, which does not name an MCP tool's server: any but a workflow tool waits for `parseMcpCall`. */
export function parseCall(payload: JsonObject): HostCall | undefined {
  const tool = requireText(payload, 'tool_name');
  const input = decodeObject(payload.tool_input);
  if (tool.startsWith('MCP:')) {
    return tool.startsWith(`MCP:${TOOL_PREFIX}`)
      ? createOwnCall(tool.slice('MCP:'.length), input)
      : undefined;
  }
  const file_path = input.file_path ?? input.path;
  switch (tool) {
    case 'Shell':
      return { tool: 'Bash', input, cwd: parseFolder(input.working_directory) ?? parseFolder(input.cwd) };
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
export function parseMcpCall(payload: JsonObject): HostCall {
  const tool = requireText(payload, 'tool_name');
  const server = asText(payload.mcp_server_name) ?? 'unknown';
  const input = decodeObject(payload.tool_input);
  const ours = /^((user|project-\d+-.+)-)?statewright$/.test(server);
  return ours ? createOwnCall(tool, input) : { tool: `mcp__${server}__${tool}`, input };
}

export function parseResult(id: string, payload: JsonObject): HostResult {
  const shell = payload.tool_name === 'Shell';
  if (payload.hook_event_name === 'postToolUseFailure') {
    return {
      id,
      status: shell && payload.failure_type !== 'permission_denied' ? 'done' : 'failed',
      output: asText(payload.error_message),
    };
  }
  const told = decodeObject(payload.tool_output);
  const printed = [told.output, told.stdout, told.stderr].flatMap((text) => asText(text) ?? []).join('\n');
  const loaded = /^MCP:statewright_(load_workflow|start)$/.test(String(payload.tool_name));
  return {
    id,
    status: 'done',
    output: (shell && printed) || asText(payload.tool_output),
    exit_code: shell && typeof told.exitCode === 'number' ? told.exitCode : undefined,
    run_id: loaded ? asText(told.run_id ?? decodeObject(joinTextBlocks(told.content)).run_id) : undefined,
  };
}
