import { isMcp } from '../analysis/abilities.ts';
import { findTool, TOOLS } from '../calls/tools.ts';
import { quote, type Report, type Segments } from './findings.ts';
import type { Graph } from './graph.ts';
import { speller } from './spelling.ts';

const serverOf = (tool: string): string => tool.toLowerCase().split('__')[1] ?? '';

/** An MCP tool is taken on trust, unless the tools of its server are known. */
export function checkTools(report: Report, graph: Graph, knownTools: readonly string[]): void {
  const known = new Set(knownTools.map((tool) => tool.toLowerCase()));
  const servers = new Set(knownTools.filter(isMcp).map(serverOf));
  const meant = speller([...TOOLS.map(({ name }) => name), ...knownTools], 4);
  function check(tool: string, at: Segments): void {
    if (findTool(tool) || known.has(tool.toLowerCase())) return;
    if (/^\w+\(.*\)$/s.test(tool)) {
      const hint = 'Name the tool alone, and narrow it with "allowed_commands" or "allowed_paths".';
      return report.add(
        'unknown_tool',
        at,
        `${quote(tool)} matches no tool: a name takes no arguments.`,
        hint,
      );
    }
    if (tool.includes('*') || (isMcp(tool) && !servers.has(serverOf(tool)))) return;
    report.add('unknown_tool', at, `${quote(tool)} is not a known tool.`, () => {
      const near = meant(tool);
      if (near !== undefined) return `Did you mean "${near}"?`;
      return 'That is fine for a skill. An MCP tool is written mcp__SERVER__TOOL.';
    });
  }
  for (const { name, state } of graph.values())
    for (const key of ['allowed_tools', 'disallowed_tools', 'approve_tools'] as const)
      state[key]?.forEach((tool, index) => check(tool, ['states', name, key, index]));
}
