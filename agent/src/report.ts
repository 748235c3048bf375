import type { Cost, CostReport } from '@statewright/engine/internal';
import { formatCount, stripControlCharacters, formatTable } from './text.ts';

const formatCostCells = ({
  tool_calls,
  denied_calls,
  model_calls,
  prompt_tokens,
  completion_tokens,
}: Cost): string[] =>
  [tool_calls, denied_calls, model_calls, prompt_tokens, completion_tokens].map((figure) =>
    String(figure ?? '-'),
  );

/** What a run cost, as a table and a few lines. A dash is a figure that the host does not report. */
export function formatReport(
  { states, total, reached, skipped, moves, tools }: CostReport,
  finished = true,
): string {
  const rows = states
    .filter(({ visits }) => visits > 0)
    .map((row) => [
      stripControlCharacters(row.workflow ? `${row.workflow}/${row.state}` : row.state),
      String(row.visits),
      String(row.tools),
      ...formatCostCells(row),
    ]);
  const unvisited = states
    .filter(({ visits }) => visits === 0)
    .map(({ state }) => stripControlCharacters(state));
  return [
    formatTable([
      ['State', 'Visits', 'Tools', 'Calls', 'Refused', 'Replies', 'Tokens in', 'Tokens out'],
      ...rows,
      ['Total', '', '', ...formatCostCells(total)],
    ]),
    `Reached ${formatCount(reached, 'state')} and ${finished ? 'skipped' : 'has not reached'} ${skipped}${skipped > 0 ? `: ${unvisited.join(', ')}` : ''}.`,
    `Moves: ${moves.code} by code, ${moves.agent} by the model, ${moves.person} by a person.`,
    `Tools carried: ${tools.carried} of ${tools.all} on average.`,
  ].join('\n');
}
