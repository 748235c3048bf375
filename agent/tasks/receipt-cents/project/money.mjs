export function formatCents(cents) {
  const dollars = Math.floor(cents / 100);
  const rest = String(cents % 100);
  return '$' + dollars + '.' + rest;
}
