/** "a, b and c", cut after `most` items. */
export function formatList(items: readonly string[], conjunction = 'and', most = 12): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2
    ? shown.join('')
    : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

export const truncate = (text: string, length = 200): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

export const formatCode = (text: string): string => `\`${text}\``;

export const formatCount = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;

export const shellQuote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
