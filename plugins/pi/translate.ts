import type { HostCall, HostResult, JsonObject } from '@statewright/client';
import { findTool } from '@statewright/engine/tools';
import { fileURLToPath } from 'node:url';
import { joinTextBlocks, asObject, asText, parseOwnMcpCall, renameFields } from '../shared/payload.ts';
import type { ResultEvent } from './extension-api.ts';

/** Each call inside a script is hooked by itself. */
export const isWrapper = (tool: string): boolean => tool === 'codemode';

/** Pi's tools take a path as it is written, or a file URL. */
const normalizePath = (path: unknown): unknown =>
  typeof path === 'string' && path.startsWith('file://') ? fileURLToPath(path) : path;

export function parseCall(name: string, args: JsonObject): HostCall {
  const own = parseOwnMcpCall(name, args);
  if (own) return own;
  const tool = findTool(name)?.name ?? name;
  const { path, edits, ...rest } = args;
  if (tool === 'Read' || tool === 'Write')
    return { tool, input: { ...rest, file_path: normalizePath(path) } };
  if (tool === 'Grep' || tool === 'Glob' || tool === 'LS')
    return { tool, input: { ...rest, path: normalizePath(path) } };
  if (tool !== 'Edit') return { tool, input: args };
  const replacements = (Array.isArray(edits) ? edits : [rest]).map((edit) =>
    renameFields(asObject(edit), { oldText: 'old_string', newText: 'new_string' }),
  );
  const file_path = normalizePath(path);
  return replacements.length === 1
    ? { tool, input: { ...replacements[0], file_path } }
    : { tool: 'MultiEdit', input: { file_path, edits: replacements } };
}

export function parseResult({
  toolCallId: id,
  toolName,
  content,
  structuredContent,
  details,
  isError,
}: ResultEvent): HostResult {
  const output = joinTextBlocks(content);
  if (toolName !== 'bash') return { id, status: isError ? 'failed' : 'done', output };
  const { exit_code } = asObject(structuredContent);
  return {
    id,
    status: 'done',
    output,
    exit_code: typeof exit_code === 'number' ? exit_code : undefined,
    outputFile: asText(asObject(details).fullOutputPath),
  };
}
