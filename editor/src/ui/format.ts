/** Each unit, and how many of it make the next. */
const UNITS = Object.entries({ ms: 1000, s: 60, min: 60, h: 24 });

export function formatDuration(ms: number): string {
  let amount = Math.max(ms, 0);
  const inUnit = (unit: string) => `${Math.round(amount)}\u00a0${unit}`;
  for (const [unit, next] of UNITS) {
    if (Math.round(amount) < next) return inUnit(unit);
    amount /= next;
  }
  return inUnit('d');
}

export const formatCount: (value: number) => string = new Intl.NumberFormat('en').format;

export const pluralize = (value: number, noun: string): string =>
  `${formatCount(value)} ${noun}${value === 1 ? '' : 's'}`;

/** A name such as `due_date` or `key.revoked`, in words. */
export const formatLabel = (name: string): string =>
  name.replace(/[_.]/g, ' ').replace(/^./, (first) => first.toUpperCase());

/** Any JSON value as a person reads it: text without quotes. */
export const formatValue = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value, null, 2);

export function formatBytes(size: number): string {
  if (size < 1e3) return `${size} B`;
  return size < 1e6 ? `${Math.round(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`;
}
