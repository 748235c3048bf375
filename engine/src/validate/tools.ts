import { isMcpTool } from '../analysis/abilities.ts';
import { findTool, TOOLS } from '../calls/tools.ts';
import { quoteName, type FindingCollector, type PathSegments } from './findings.ts';
import type { StateGraph } from './graph.ts';
import { createSpellChecker } from './spelling.ts';

const getServerName = (tool: string): string => tool.toLowerCase().split('__')[1] ?? '';

/** An MCP tool is taken on trust, unless the tools of its server are known. */
export function checkTools(report: FindingCollector, graph: StateGraph, knownTools: readonly string[]): void {
  const known = new Set(knownTools.map((tool) => tool.toLowerCase()));
  const servers = new Set(knownTools.filter(isMcpTool).map(getServerName));
  const meant = createSpellChecker([...TOOLS.map(({ name }) => name), ...knownTools], 4);
  function check(tool: string, at: PathSegments): void {
    if (findTool(tool) || known.has(tool.toLowerCase())) return;
    if (/^\w+\(.*\)$/s.test(tool)) {
      const hint = 'Name the tool alone, and narrow it with "allowed_commands" or "allowed_paths".';
      return report.add(
        'unknown_tool',
        at,
        `${quoteName(tool)} matches no tool: a name takes no arguments.`,
        hint,
      );
    }
    if (tool.includes('*') || (isMcpTool(tool) && !servers.has(getServerName(tool)))) return;
    report.add('unknown_tool', at, `${quoteName(tool)} is not a known tool.`, () => {
      const near = meant(tool);
      if (near !== undefined) return `Did you mean "${near}"?`;
      return 'That is fine for a skill. An MCP tool is written mcp__SERVER__TOOL.';
    });
  }
  for (const { name, state } of graph.values())
    for (const key of ['allowed_tools', 'disallowed_tools', 'approve_tools'] as const)
      state[key]?.forEach((tool, index) => check(tool, ['states', name, key, index]));
}
