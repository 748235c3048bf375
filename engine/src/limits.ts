export const LIMITS = {
  fileBytes: 1024 * 1024,
  states: 1000,
  contextBytes: 64 * 1024,
  commandBytes: 128 * 1024,
  /** Linux opens no longer path. */
  pathLength: 4096,
  globLength: 1024,
  /** Of one list of globs, or of all interrupts. Matching takes time in proportion to it. */
  globListLength: 16 * 1024,
  invokeDepth: 8,
  extendsDepth: 8,
  /** Of objects and arrays in a definition or a context. */
  nesting: 64,
} as const;
