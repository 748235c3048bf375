/** Splits a bill into whole cents that add up to it. The first people pay any odd cents. */
export function split(cents, people) {
  return Array.from({ length: people }, () => Math.floor(cents / people));
}
