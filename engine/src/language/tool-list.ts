import { findTool } from '../calls/tools.ts';

/** Workflows often name our tools with the prefix that a host gives them. */
const HOST_PREFIX = /^mcp__\w*statewright__(?=statewright_)/i;

function matchesWildcard(pieces: string[], name: string): boolean {
  const [first = '', ...rest] = pieces;
  const last = rest.pop() ?? '';
  if (!name.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = name.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return name.length - last.length >= position && name.endsWith(last);
}

/** Whether a list covers a tool: by name, alias or wildcard, or through a tool that includes it. */
export function toolList(entries: readonly string[], exactly?: string): (tool: string) => boolean {
  const names = new Set<string>();
  const wildcards: string[][] = [];
  for (const entry of entries.map((text) => text.replace(HOST_PREFIX, '').toLowerCase())) {
    const tool = findTool(entry);
    if (entry.includes('*')) wildcards.push(entry.split('*'));
    else if (!tool) names.add(entry);
    else
      for (const name of [tool.name, ...(tool.name === exactly ? [] : tool.includes)])
        names.add(name.toLowerCase());
  }
  return (tool) => {
    const name = tool.toLowerCase();
    return names.has(name) || wildcards.some((pieces) => matchesWildcard(pieces, name));
  };
}
