import { stripVTControlCharacters } from 'node:util';

/** At most `limit` characters, marked when cut, and never with half of an emoji. */
export const truncate = (text: string, limit = 400): string =>
  text.length > limit ? `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

/** Text from a model, a file or a command, made safe to print on a terminal. */
export const stripControlCharacters = (text: string): string =>
  stripVTControlCharacters(text)
    .replaceAll('\t', '  ')
    .replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, '');

export const collapseWhitespace = (text: string): string => text.replace(/\s+/g, ' ').trim();

export const formatCount = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Columns padded to their widest cell; the first is aligned left and the others right. */
export function formatTable(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widthOf(column)) : cell.padStart(widthOf(column));
  return rows.map((row) => row.map(pad).join('  ')).join('\n');
}

export const formatValue = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value);
