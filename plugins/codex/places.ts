import { homedir } from 'node:os';
import { resolve } from 'node:path';

export const codexFolder = (...path: string[]): string =>
  resolve(process.env.CODEX_HOME || resolve(homedir(), '.codex'), ...path);
