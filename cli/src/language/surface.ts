import {
  diffSurface,
  PRIVILEGE_NAMES,
  buildSurface,
  SURFACE_COLUMNS,
  type SurfaceChange,
  type SurfaceRow,
} from '@statewright/engine/internal';
import { plain } from '../terminal/output.ts';
import { loadWorkflow } from './files.ts';

const WIDTH = 100;
const LABEL = 14;

const nameOf = ({ workflow, state }: Pick<SurfaceRow, 'workflow' | 'state'>): string =>
  workflow === undefined ? state : `${workflow}/${state}`;

/** A label and its entries: short ones side by side, and whole sentences each on a line. */
function cell(label: string, entries: string[]): string[] {
  const lines: string[] = [];
  for (const entry of entries) {
    const last = lines.at(-1);
    const fits = last !== undefined && !entry.includes('→') && LABEL + last.length + entry.length < WIDTH;
    if (fits) lines[lines.length - 1] = `${last}, ${entry}`;
    else lines.push(entry);
  }
  return lines.map((line, index) => `  ${(index === 0 ? label : '').padEnd(LABEL)}${line}`);
}

export const formatRow = (row: SurfaceRow): string[] => [
  row.shell.length > 0
    ? `${nameOf(row)}  (level ${row.privilege}: ${PRIVILEGE_NAMES[row.privilege]})`
    : nameOf(row),
  ...SURFACE_COLUMNS.flatMap((column) => cell(column, row[column])),
];

export const formatChange = (change: SurfaceChange): string[] => [
  `${nameOf(change)}  (${change.change})`,
  ...change.columns.flatMap(({ column, added, removed }) => [
    ...cell(`- ${column}`, removed),
    ...cell(`+ ${column}`, added),
  ]),
];

const paragraphs = (blocks: string[][]): string =>
  blocks.map((lines) => lines.map(plain).join('\n')).join('\n\n');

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
  else console.log(paragraphs(changes ? changes.map(formatChange) : rows.map(formatRow)) || 'No change.');
  return 0;
}
