/** FNV-1a. It tells texts apart without revealing them, and without the cost of loading `node:crypto`. */
export const shortHash = (text: string): string =>
  Buffer.from(text)
    .reduce((hash, byte) => Math.imul(hash ^ byte, 16777619) >>> 0, 2166136261)
    .toString(36);
