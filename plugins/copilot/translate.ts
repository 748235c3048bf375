import type { HostCall, HostResult, JsonObject } from '@statewright/client';
import { findTool } from '@statewright/engine/tools';
import { asObject, asText, createOwnCall, renameFields, requireText } from '../shared/payload.ts';

const FILE_FIELDS = { path: 'file_path', file_text: 'content', old_str: 'old_string', new_str: 'new_string' };

/** Copilot names an MCP tool `<server>-<tool>`, so the servers must be known to take that apart. */
export function parseCall(payload: JsonObject, listServers: () => string[]): HostCall {
  const name = requireText(payload, 'tool_name');
  const input = asObject(payload.tool_input);
  const tool = findTool(name)?.name;
  // With some models, edits are one text in Codex's patch format.
  const patch = asText(payload.tool_input) ?? asText(input.input) ?? asText(input.patch);
  if (patch && (tool === 'Edit' || tool === 'Patch')) return { tool: 'Patch', input: { patch } };
  if (tool === 'Read' || tool === 'Write' || tool === 'Edit')
    return { tool, input: renameFields(input, FILE_FIELDS) };
  if (tool === 'Grep' || tool === 'Glob')
    return { tool, input: { ...input, path: findCommonFolder(input.paths) } };
  if (!name.includes('-')) return { tool: tool ?? name, input };
  const server =
    listServers()
      .filter((candidate) => name.startsWith(`${candidate}-`))
      .sort((a, b) => b.length - a.length)[0] ?? name.slice(0, name.lastIndexOf('-'));
  const bare = name.slice(server.length + 1);
  return server === 'statewright' ? createOwnCall(bare, input) : { tool: `mcp__${server}__${bare}`, input };
}

/** A search of several paths is judged as a search of the folder that holds them all. */
function findCommonFolder(paths: unknown): string | undefined {
  const [first, ...others] = [paths]
    .flat()
    .flatMap((path) => asText(path) ?? [])
    .map((path) => path.split('/'));
  if (!first) return undefined;
  const differs = first.findIndex((part, at) => others.some((other) => other[at] !== part));
  const common = (differs < 0 ? first : first.slice(0, differs)).join('/');
  return common || ([first, ...others].some(([start]) => start === '') ? '/' : '.');
}

/** Copilot's last line says which shell ran the command, and how that ended if it has. */
export function parseShellEnding(text: string): { shell?: string; exit_code?: number; output: string } {
  const [line = '', shell, code] =
    /(?:^|\n)<[^\n<]*shellId: ([^\s>]+)(?: completed with exit code (\d+))?[^\n]*>\s*$/.exec(text) ?? [];
  return {
    shell,
    exit_code: code ? Number(code) : undefined,
    output: text.slice(0, text.length - line.length),
  };
}

export const readResultText = (payload: JsonObject): string =>
  asText(asObject(payload.tool_result).text_result_for_llm) ?? asText(payload.error) ?? '';

export function parseResult(id: string, payload: JsonObject): HostResult {
  const text = readResultText(payload);
  const failed = payload.hook_event_name === 'PostToolUseFailure';
  if (payload.tool_name !== 'Bash') return { id, status: failed ? 'failed' : 'done', output: text };
  const { shell, exit_code, output } = parseShellEnding(text);
  return { id, status: shell && exit_code === undefined ? 'background' : 'done', exit_code, output };
}
