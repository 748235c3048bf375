import type { EffectKind } from './effects.ts';
import { parseEntries, type CommandEntry } from './entries.ts';
import type { ShellLevel, ShellRules } from './types.ts';

export interface ShellPolicy {
  level: ShellLevel;
  mayRead: boolean;
  allowChecks?: boolean;
  allowScripts?: boolean;
  /** Undefined when the state has no `allowed_commands`. */
  allowed: CommandEntry[] | undefined;
  /** `extra_commands`, if there are any. They are in `allowed` too, where the state has that list. */
  extra?: CommandEntry[] | undefined;
  blocked: CommandEntry[];
  /** Each blocked variable's name, as the pieces between its wildcards. */
  blockedEnv: string[][];
}

/** What `allow_scripts` adds to any level. */
export const SCRIPT_EFFECTS: readonly EffectKind[] = ['run', 'script', 'inline', 'scratch', 'network'];

export function compileShellRules(rules: ShellRules): ShellPolicy {
  const entries = (texts: readonly string[]): CommandEntry[] =>
    texts.flatMap(parseEntries).filter(({ words }) => words.length > 0);
  const extra = entries(rules.extra ?? []);
  return {
    level: rules.level,
    mayRead: rules.mayRead,
    allowChecks: rules.level !== 'none' && (rules.allowChecks === true || rules.allowScripts),
    allowScripts: rules.level !== 'none' && rules.allowScripts,
    allowed: rules.allowed.length > 0 ? [...entries(rules.allowed), ...extra] : undefined,
    extra: extra.length > 0 ? extra : undefined,
    blocked: entries(rules.blocked),
    blockedEnv: rules.blockedEnv.map((name) => name.split('*')),
  };
}

/** The policy while a run is read-only, as when it waits for an approval. */
export const READ_ONLY_POLICY: ShellPolicy = {
  level: 'read',
  mayRead: true,
  allowed: undefined,
  blocked: [],
  blockedEnv: [],
};
