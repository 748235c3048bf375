import { homedir } from 'node:os';
import { join } from 'node:path';

export const cursorPath = (...path: string[]): string => join(homedir(), '.cursor', ...path);
