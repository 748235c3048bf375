export interface JsonOption {
  json?: boolean;
}

/** Control characters, and those that reverse the direction of text. */
const UNSAFE_CHARACTERS = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escapeCharacter = (character: string): string =>
  character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Escapes control characters, so that untrusted text stays on one line and cannot move the cursor or change colours. */
export const escapeForTerminal = (text: string): string => text.replace(UNSAFE_CHARACTERS, escapeCharacter);

export function printLines(lines: string[]): void {
  for (const line of lines) console.log(escapeForTerminal(line));
}

/** JSON leaves some control characters as they are; escaped, they still parse to the same value. */
export const printJson = (value: unknown, indent = 2): void =>
  printLines(JSON.stringify(value, null, indent).split('\n'));

export function printResult({ json }: JsonOption, value: unknown, lines: string[]): void {
  if (json) printJson(value);
  else printLines(lines);
}

type Cell = string | number | null | undefined;

function formatTable(rows: Cell[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => escapeForTerminal(String(cell ?? '-'))));
  const widths: number[] = [];
  for (const row of cells) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  return cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

/** Prints a list as JSON or as a table, with a sentence in place of an empty table. */
export function printList<T>(
  options: JsonOption,
  items: T[],
  columns: Record<string, (item: T) => Cell>,
  whenEmpty: string,
): void {
  const rows = items.map((item) => Object.values(columns).map((cell) => cell(item)));
  printResult(options, items, items.length > 0 ? formatTable([Object.keys(columns), ...rows]) : [whenEmpty]);
}

/** Labelled values, without the ones that are absent. */
export const formatLabelledValues = (values: Record<string, Cell>): string[] =>
  formatTable(Object.entries(values).filter(([, value]) => value != null));

export const formatSection = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];

export const formatFields = (data: Record<string, unknown>): string[] =>
  Object.entries(data).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);

/** Swedish happens to write local time as 2026-12-25 19:30:00. */
export const formatTime = (time: string | null): string | null => time && new Date(time).toLocaleString('sv');
