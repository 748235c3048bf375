export const LIMITS = {
  fileBytes: 1024 * 1024,
  states: 1000,
  contextBytes: 64 * 1024,
  commandBytes: 128 * 1024,
  invokeDepth: 8,
  /** Of objects and arrays in a definition or a context. */
  nesting: 64,
} as const;
