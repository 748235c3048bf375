/** Imports at the first call, and keeps a failure too: a second try might bring the script without its styles. */
export function importOnce<T>(load: () => Promise<T>): () => Promise<T> {
  let loading: Promise<T> | undefined;
  return () => (loading ??= load());
}
