import { readEntries, type Entry } from './entries.ts';
import type { ShellLevel, ShellRules } from './types.ts';

export interface ShellPolicy {
  level: ShellLevel;
  mayRead: boolean;
  /** Undefined when the state has no `allowed_commands`. */
  allowed: Entry[] | undefined;
  blocked: Entry[];
  /** Each blocked variable's name, as the pieces between its wildcards. */
  blockedEnv: string[][];
}

export function compileShellRules(rules: ShellRules): ShellPolicy {
  const entries = (texts: readonly string[]): Entry[] =>
    texts.flatMap(readEntries).filter(({ words }) => words.length > 0);
  return {
    level: rules.level,
    mayRead: rules.mayRead,
    allowed: rules.allowed.length > 0 ? entries(rules.allowed) : undefined,
    blocked: entries(rules.blocked),
    blockedEnv: rules.blockedEnv.map((name) => name.split('*')),
  };
}

/** What holds while a run stands still. */
export const READ_ONLY_POLICY: ShellPolicy = {
  level: 'read',
  mayRead: true,
  allowed: undefined,
  blocked: [],
  blockedEnv: [],
};
