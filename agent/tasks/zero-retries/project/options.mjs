export function withDefaults(options) {
  return {
    retries: options.retries || 3,
    host: options.host ?? 'localhost',
  };
}
