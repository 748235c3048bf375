/** Aborts on Ctrl-C, on a request to end, and when nobody reads our output any more. */
export function createStopSignal(): AbortSignal {
  const stop = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => stop.abort());
  process.stdout.on('error', () => stop.abort());
  // Started by `statewright up --runner`, we end when it does.
  process.once('disconnect', () => stop.abort());
  process.channel?.unref();
  if (process.connected === false) stop.abort();
  return stop.signal;
}
