import { homedir } from 'node:os';
import { join } from 'node:path';

export const cursorFolder = (...path: string[]): string => join(homedir(), '.cursor', ...path);
