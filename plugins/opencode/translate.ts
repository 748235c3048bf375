import { addToolPrefix, type HostCall, type HostResult, type JsonObject } from '@statewright/client';
import { findTool } from '@statewright/engine/tools';
import { joinTextBlocks, asObject, createOwnCall, renameFields, asText } from '../shared/payload.ts';

const FIELDS = {
  filePath: 'file_path',
  oldString: 'old_string',
  newString: 'new_string',
  replaceAll: 'replace_all',
};

/** `invalid` only tells the model of its mistake, and each call inside `execute` is hooked by itself. */
export const isWrapper = (tool: string): boolean => tool === 'invalid' || tool === 'execute';

/** opencode names an MCP tool `<server>_<tool>`, so the servers must be known to take that apart. */
export function parseCall(name: string, args: JsonObject, servers: string[]): HostCall {
  const known = findTool(name);
  if (known && known.kind !== 'workflow') {
    const { name: tool } = known;
    if (tool === 'Bash') return { tool, input: args, cwd: asText(args.workdir) };
    if (tool === 'Patch') return { tool, input: { patch: args.patchText } };
    if (tool === 'Skill') return { tool, input: { skill: args.name } };
    // With nothing to replace, opencode's edit writes the whole file.
    if (tool === 'Edit' && args.oldString === '') {
      return { tool: 'Write', input: { file_path: args.filePath, content: args.newString } };
    }
    return { tool, input: renameFields(args, FIELDS) };
  }
  const server = servers
    .filter((candidate) => name.startsWith(`${candidate.replace(/[^\w-]/g, '_')}_`))
    .sort((a, b) => b.length - a.length)[0];
  if (server === undefined) return { tool: name, input: args };
  const tool = name.slice(server.length + 1);
  return server === 'statewright'
    ? createOwnCall(addToolPrefix(tool), args)
    : { tool: `mcp__${server}__${tool}`, input: args };
}

export function parseResult(id: string, result: JsonObject): HostResult {
  const { exit, outputPath } = asObject(result.metadata);
  return {
    id,
    status: result.isError ? 'failed' : 'done',
    exit_code: typeof exit === 'number' ? exit : undefined,
    outputFile: asText(outputPath),
    output: asText(result.output) ?? joinTextBlocks(result.content),
  };
}

/** Adds to what the model is shown. An MCP tool's result is still in its raw form here. */
export function appendNotes(result: JsonObject, notes: string[]): void {
  if (notes.length === 0) return;
  if (Array.isArray(result.content)) result.content.push({ type: 'text', text: notes.join('\n') });
  else result.output = `${asText(result.output) ?? ''}\n\n${notes.join('\n')}`;
}
