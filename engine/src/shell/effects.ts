import { SHELL_LEVELS, type ShellLevel } from './types.ts';

interface EffectDefinition {
  /** The lowest level that permits it. */
  level: ShellLevel;
  /** It may change project files. */
  changes: boolean;
  /** Completes a sentence whose subject is the command. */
  says: string;
  instead?: string;
}

const USE_EDIT = 'Use the Edit or Write tool.';

/** Everything that a command can do, as far as the guard tells things apart. */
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
} as const satisfies Record<string, EffectDefinition>;

export type EffectKind = keyof typeof EFFECTS;

export interface CommandEffect {
  kind: EffectKind;
  /** Replaces the wording of its kind. */
  says?: string | undefined;
  instead?: string | undefined;
  /** It comes from a variable such as `LD_PRELOAD`. Allowing the command does not allow this effect. */
  fromVariable?: boolean;
  /** The command in a task's script that has this effect, quoted. */
  through?: string;
}

export const isEffectKind = (name: string): name is EffectKind => Object.hasOwn(EFFECTS, name);

export const levelPermits = (level: ShellLevel, kind: EffectKind): boolean =>
  SHELL_LEVELS.indexOf(level) >= SHELL_LEVELS.indexOf(EFFECTS[kind].level);

export function explainEffect(subject: string, effect: CommandEffect): string {
  const definition: EffectDefinition = EFFECTS[effect.kind];
  const instead = effect.instead ?? definition.instead;
  const actor = effect.through ? `${subject} runs ${effect.through}, which` : subject;
  return `${actor} ${effect.says ?? definition.says}.${instead ? ` ${instead}` : ''}`;
}
