import { findTool } from '../calls/tools.ts';
import { matchesWildcardPieces } from '../wildcards.ts';

/** Workflows often name our tools with the prefix that a host gives them. */
const HOST_PREFIX = /^mcp__\w*statewright__(?=statewright_)/i;

/**
 * Whether a list covers a tool: by name, alias or wildcard, or through a tool that includes it. An entry
 * that includes one of `allowed` covers only itself: disallowing Write does not disallow an Edit that is listed.
 */
export function compileToolList(
  entries: readonly string[],
  allowed: readonly string[] = [],
): (tool: string) => boolean {
  const isAllowed = (name: string): boolean => allowed.some((one) => findTool(one)?.name === name);
  const names = new Set<string>();
  const wildcards: string[][] = [];
  for (const entry of entries.map((text) => text.replace(HOST_PREFIX, '').toLowerCase())) {
    const { name = entry, includes = [] } = findTool(entry) ?? {};
    if (entry.includes('*')) wildcards.push(entry.split('*'));
    else
      for (const one of [entry, name, ...(includes.some(isAllowed) ? [] : includes)])
        names.add(one.toLowerCase());
  }
  if (entries.length === 0) return () => false;
  return (tool) => {
    const name = tool.toLowerCase();
    // With `*` disallowed or needing approval, a state must still have a way out.
    const reaches = ([start = '']: string[]): boolean =>
      start.startsWith('statewright') || !name.startsWith('statewright_');
    return (
      names.has(name) || wildcards.some((pieces) => reaches(pieces) && matchesWildcardPieces(pieces, name))
    );
  };
}
