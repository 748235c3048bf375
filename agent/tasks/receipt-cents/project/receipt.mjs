import { formatCents } from './money.mjs';

export function receiptLine(name, cents) {
  return `${name}: ${formatCents(cents)}`;
}
