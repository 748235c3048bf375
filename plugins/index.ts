import { claudeCode } from './claude-code/setup.ts';
import { codex } from './codex/setup.ts';
import { cursor } from './cursor/setup.ts';
import { opencode } from './opencode/setup.ts';
import { pi } from './pi/setup.ts';
import type { Installer } from './setup/installer.ts';

export const HOSTS: readonly Installer[] = [claudeCode, codex, cursor, opencode, pi];

export { installClient, removeClient } from './setup/client-copy.ts';
export type { Fault, Installer } from './setup/installer.ts';
export { isOnPath } from './setup/programs.ts';
