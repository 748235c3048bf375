import type { HostCall, HostResult, JsonObject } from '@statewright/client';
import { findTool } from '@statewright/engine/tools';
import {
  asObject,
  asText,
  createOwnCall,
  joinTextBlocks,
  renameFields,
  requireText,
} from '../shared/payload.ts';

const FIELDS = { dir_path: 'path', allow_multiple: 'replace_all', start_line: 'offset', end_line: 'limit' };

export function parseCall(payload: JsonObject): HostCall {
  const name = requireText(payload, 'tool_name');
  const { wait_for_previous, ...input } = asObject(payload.tool_input);
  if (payload.mcp_context) {
    const { server_name, tool_name, command, args } = asObject(payload.mcp_context);
    const isOurs = server_name === 'statewright' && /statewright-hook/.test([command, args].flat().join(' '));
    return isOurs
      ? createOwnCall(String(tool_name), input)
      : { tool: `mcp__${server_name}__${tool_name}`, input };
  }
  // The tracker is a to-do list with many tools.
  const tool = name.startsWith('tracker_') ? 'TodoWrite' : (findTool(name)?.name ?? name);
  if (tool === 'Bash') return { tool, input, cwd: asText(input.dir_path) };
  if (tool === 'Skill') return { tool, input: { skill: input.name } };
  // It reads whatever its patterns match below the folder, as a search does.
  if (name === 'read_many_files') return { tool: 'Grep', input };
  // With nothing to replace, Gemini's edit creates the file.
  if (tool === 'Edit' && input.old_string === '')
    return { tool: 'Write', input: { file_path: input.file_path, content: input.new_string } };
  return { tool, input: renameFields(input, FIELDS) };
}

/** Gemini adds these lines after a command's output. It leaves `Exit Code` out when it is 0. */
const COMMAND_ENDING =
  /(?:\nExit Code: (\d+))?(\nSignal: \S+)?(?:\nBackground PIDs: [\d, ]+)?\nProcess Group PGID: \d+$/;

export function parseResult(id: string, payload: JsonObject): HostResult {
  const { llmContent, error } = asObject(payload.tool_response);
  const text = (asText(llmContent) ?? joinTextBlocks(llmContent)).replace(
    /^<untrusted_context>\n|\n<\/untrusted_context>$/g,
    '',
  );
  if (payload.tool_name !== 'run_shell_command')
    return { id, status: error ? 'failed' : 'done', output: text };
  if (text.startsWith('Command moved to background')) return { id, status: 'background', output: text };
  const ending = text.startsWith('Output: ') ? COMMAND_ENDING.exec(text) : null;
  if (!ending) return { id, status: 'done', output: text };
  const [, code, signal] = ending;
  const output = text.slice('Output: '.length, ending.index);
  return { id, status: 'done', output, exit_code: code ? Number(code) : signal || error ? undefined : 0 };
}
