const UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function duration(ms: number): string {
  const [unit, size] = UNITS.find(([, size]) => ms >= size) ?? ['ms', 1];
  return `${Math.round(Math.max(ms, 0) / size)} ${unit}`;
}

export const count = (value: number): string => value.toLocaleString('en');

export const plural = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? '' : 's'}`;

/** A name such as `due_date` or `key.revoked`, in words. */
export const labelOf = (name: string): string =>
  name.replace(/[_.]/g, ' ').replace(/^./, (first) => first.toUpperCase());

/** Any JSON value as a person reads it: text without quotes. */
export const show = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value, null, 2);

export function bytes(size: number): string {
  if (size < 1e3) return `${size} B`;
  return size < 1e6 ? `${Math.round(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}
