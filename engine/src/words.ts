/** "a, b and c", cut after `most` items. */
export function list(items: readonly string[], joint = 'and', most = 12): string {
  const shown = items.length > most ? [...items.slice(0, most), `${items.length - most} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${joint} ${shown.at(-1)}`;
}

export const clip = (text: string, length = 200): string =>
  text.length > length ? `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : text;

export const code = (text: string): string => `\`${text}\``;

export const plural = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const shellQuote = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
