import {
  diffSurface,
  PRIVILEGE_NAMES,
  buildSurface,
  SURFACE_COLUMNS,
  type SurfaceChange,
  type SurfaceRow,
} from '@statewright/engine/internal';
import { escapeForTerminal } from '../terminal/output.ts';
import { loadWorkflow } from './files.ts';

const LINE_WIDTH = 100;
const LABEL_WIDTH = 14;

const qualifiedStateName = ({ workflow, state }: Pick<SurfaceRow, 'workflow' | 'state'>): string =>
  workflow === undefined ? state : `${workflow}/${state}`;

/** A label and its entries: short ones side by side, and whole sentences each on a line. */
function formatCell(label: string, entries: string[]): string[] {
  const lines: string[] = [];
  for (const entry of entries) {
    const last = lines.at(-1);
    const fits =
      last !== undefined && !entry.includes('→') && LABEL_WIDTH + last.length + entry.length < LINE_WIDTH;
    if (fits) lines[lines.length - 1] = `${last}, ${entry}`;
    else lines.push(entry);
  }
  return lines.map((line, index) => `  ${(index === 0 ? label : '').padEnd(LABEL_WIDTH)}${line}`);
}

export const formatSurfaceRow = (row: SurfaceRow): string[] => [
  row.shell.length > 0
    ? `${qualifiedStateName(row)}  (level ${row.privilege}: ${PRIVILEGE_NAMES[row.privilege]})`
    : qualifiedStateName(row),
  ...SURFACE_COLUMNS.flatMap((column) => formatCell(column, row[column])),
];

export const formatSurfaceChange = (change: SurfaceChange): string[] => [
  `${qualifiedStateName(change)}  (${change.change})`,
  ...change.columns.flatMap(({ column, added, removed }) => [
    ...formatCell(`- ${column}`, removed),
    ...formatCell(`+ ${column}`, added),
  ]),
];

const joinParagraphs = (blocks: string[][]): string =>
  blocks.map((lines) => lines.map(escapeForTerminal).join('\n')).join('\n\n');

/** Prints a workflow's surface, or how it differs from an earlier one, and returns the exit code. */
export async function showSurface(
  args: string[],
  { workflow: name, against, json }: { workflow?: string; against?: string[]; json?: boolean },
): Promise<number> {
  const workflow = await loadWorkflow(args, name);
  const earlier = against && (await loadWorkflow(against, name));
  if (!workflow || (against && !earlier)) return 2;
  const rows = buildSurface(workflow);
  const changes = earlier && diffSurface(buildSurface(earlier), rows);
  if (json) console.log(JSON.stringify(changes ?? rows, null, 2));
  else
    console.log(
      joinParagraphs(changes ? changes.map(formatSurfaceChange) : rows.map(formatSurfaceRow)) || 'No change.',
    );
  return 0;
}
