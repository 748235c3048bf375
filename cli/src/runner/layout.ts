import type { DisplayLine } from '@statewright/agent';
import stringWidth from 'string-width';
import wrapAnsi from 'wrap-ansi';

const wrapCache = new WeakMap<DisplayLine, { columns: number; rows: DisplayLine[] }>();

/** A line as rows of the terminal, each with the line's own indentation. */
export function wrapLine(line: DisplayLine, columns: number): DisplayLine[] {
  const known = wrapCache.get(line);
  if (known?.columns === columns) return known.rows;
  const indent = line.text.slice(0, Math.min(line.text.search(/\S|$/), columns / 2));
  const texts = wrapAnsi(line.text.slice(indent.length).trimEnd(), columns - indent.length, {
    hard: true,
    trim: false,
  }).split('\n');
  const rows = texts.map((text, index) => ({
    ...line,
    text: indent + (index > 0 ? text.trimStart() : text),
  }));
  wrapCache.set(line, { columns, rows });
  return rows;
}

/** State names packed into rows. Of more than `most` rows, those around the current state are kept. */
export function packStateRows(
  states: string[],
  current: string | undefined,
  columns: number,
  most: number,
): string[][] {
  const rows: string[][] = [];
  let used = Infinity;
  for (const state of states) {
    const width = stringWidth(state) + 4;
    if (used + width > columns) {
      rows.push([]);
      used = 0;
    }
    rows.at(-1)?.push(state);
    used += width;
  }
  const lit = rows.findIndex((row) => current !== undefined && row.includes(current));
  const first = Math.max(0, Math.min(lit - 1, rows.length - most));
  return rows.slice(first, first + most);
}
