import type { EffectKind } from './effects.ts';
import type { ProgramSpec, SimpleCommand } from './model.ts';
import { quoteText } from './words.ts';

/** Where a command stands in its line. Each of these can keep its exit status from being the line's. */
export const POSITION = {
  /** Another statement follows it. */
  then: ';',
  /** `&&` follows it. */
  and: '&',
  /** It is in a chain that holds `||`. */
  or: 'o',
  piped: '|',
  negated: '!',
  background: 'b',
  substituted: '$',
  /** It is inside a condition, a loop or a function. */
  nested: '?',
  /** It is the value of a variable such as `PAGER`. */
  configured: '=',
} as const;

export const getRole = ({ program }: SimpleCommand): ProgramSpec['role'] =>
  typeof program === 'object' ? program.role : undefined;

export const hasEffect = (command: SimpleCommand, kind: EffectKind): boolean =>
  command.effects.some((effect) => effect.kind === kind);

/** Whether its words do not tell what it runs, as in `$tool x`. */
export const isOpaque = (command: SimpleCommand): boolean => hasEffect(command, 'opaque');

/** How a refusal refers to a command. */
export const quoteCommand = ({ written }: SimpleCommand): string =>
  written === '' ? 'A redirect' : quoteText(written);

/** The commands together with all that they start, in order. */
export function flattenCommands(
  commands: readonly SimpleCommand[],
  found: SimpleCommand[] = [],
): SimpleCommand[] {
  for (const command of commands) {
    found.push(command);
    flattenCommands(command.inner, found);
  }
  return found;
}
