import { SHELL_LEVELS, type ShellLevel } from './types.ts';

interface Meaning {
  /** The lowest level that permits it. */
  level: ShellLevel;
  changes: boolean;
  /** Completes a sentence whose subject is the command. */
  says: string;
  instead?: string;
}

const USE_EDIT = 'Use the Edit or Write tool.';

export const EFFECTS = {
  read: { level: 'read', changes: false, says: 'reads' },
  elevate: { level: 'read', changes: false, says: 'runs a command as another user' },
  record: { level: 'run', changes: false, says: "changes git's index or history" },
  network: { level: 'run', changes: false, says: 'uses the network' },
  scratch: { level: 'run', changes: false, says: 'changes scratch files' },
  run: { level: 'run', changes: true, says: 'is not known to leave everything unchanged' },
  ref: { level: 'edit', changes: false, says: 'changes branches or tags' },
  edit: { level: 'edit', changes: true, says: 'changes files' },
  script: { level: 'edit', changes: true, says: 'runs a script, which may change files' },
  write: { level: 'any', changes: true, says: 'writes file content through the shell', instead: USE_EDIT },
  inline: {
    level: 'any',
    changes: true,
    says: 'runs inline code, which could change anything',
    instead: 'Use the Read and Edit tools for files.',
  },
  outside: { level: 'any', changes: true, says: 'changes something outside the project' },
  destroy: { level: 'any', changes: true, says: 'can destroy work' },
  publish: { level: 'any', changes: true, says: 'publishes or changes something remote' },
  opaque: {
    level: 'any',
    changes: true,
    says: 'runs something that cannot be told from its words',
    instead: 'Write the command out in full.',
  },
  /** Refused at every level. */
  forbidden: { level: 'any', changes: true, says: 'would get round the workflow' },
} as const satisfies Record<string, Meaning>;

export type Kind = keyof typeof EFFECTS;

export interface Effect {
  kind: Kind;
  /** In place of the kind's own wording. */
  says?: string | undefined;
  instead?: string | undefined;
  /** It comes from a variable set for the command, so no entry or check vouches for it. */
  ambient?: boolean;
}

export const isKind = (name: string): name is Kind => Object.hasOwn(EFFECTS, name);

export const permits = (level: ShellLevel, kind: Kind): boolean =>
  SHELL_LEVELS.indexOf(level) >= SHELL_LEVELS.indexOf(EFFECTS[kind].level);

export function explain(subject: string, effect: Effect): string {
  const meaning: Meaning = EFFECTS[effect.kind];
  const instead = effect.instead ?? meaning.instead;
  return `${subject} ${effect.says ?? meaning.says}.${instead ? ` ${instead}` : ''}`;
}
