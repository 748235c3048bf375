// Questions about a line that matter in a state which otherwise allows everything.
import type { Place } from '../calls/paths.ts';
import { explainLastingDestruction } from './destruction.ts';
import { EFFECTS } from './effects.ts';
import type { ParsedCommand, SimpleCommand } from './model.ts';
import { listRevealedCommands } from './probes.ts';
import { isCheckCommand, isActivation } from './checks/normalize.ts';
import { flattenCommands, hasEffect, quoteCommand } from './simple-command.ts';
import { flattenWithTasks } from './tasks.ts';

/** A sentence on what the line destroys that neither `statewright undo` nor a build brings back, if anything. */
export const explainDestruction = (parsed: ParsedCommand, place: Place): string | undefined =>
  explainLastingDestruction([...flattenCommands(parsed.commands), ...listRevealedCommands(parsed)], place);

const SHIPPING_WORD = /(?:^|[:_-])(?:push|publish|deploy|release|upload|ship|dcommit)(?:$|[A-Z:_-])/;

/** Whether it hands the project's code to others. A comment on an issue or a call to a server does not. */
function isShipping(command: SimpleCommand): boolean {
  if (!hasEffect(command, 'publish')) return false;
  const [program = '', ...rest] = command.canonical;
  if (program === 'gh' || program === 'glab')
    return /^(?:[pm]r (?:create|merge|ready)|release create)\b/.test(rest.join(' '));
  return [program, ...rest.slice(0, 3)].some((word) => SHIPPING_WORD.test(word));
}

export interface ShippingCommand {
  /** The command, quoted. */
  subject: string;
  /** An earlier command of the line that may change files, quoted. */
  changedBy?: string;
  /** It is `git push` with no commit before it on the line, so it sends only what is committed now. */
  sendsLastCommit: boolean;
}

/** The first command of a line that pushes, publishes or deploys the project's code. */
export function findShippingCommand(parsed: ParsedCommand): ShippingCommand | undefined {
  const line = flattenCommands(parsed.commands);
  const at = line.findIndex((command) =>
    (command.task ? flattenWithTasks([command]) : [command]).some(isShipping),
  );
  const shipping = line[at] ?? listRevealedCommands(parsed).find(isShipping);
  if (!shipping) return undefined;
  const change = line
    .slice(0, Math.max(0, at))
    .find(
      (command) =>
        command.fileOperations.some(({ path }) => !/^(?:\/dev\/|\/tmp\/|\ufdd7)/.test(path)) ||
        (command.inner.length === 0 &&
          !isCheckCommand(command) &&
          !isActivation(command) &&
          command.effects.some(({ kind }) => EFFECTS[kind].changes && kind !== 'publish')),
    );
  const runsGit = ({ canonical }: SimpleCommand, verb: string): boolean =>
    canonical[0] === 'git' && canonical.includes(verb);
  const sendsLastCommit =
    runsGit(shipping, 'push') && !line.slice(0, Math.max(0, at)).some((one) => runsGit(one, 'commit'));
  return {
    subject: quoteCommand(shipping),
    sendsLastCommit,
    ...(change && { changedBy: quoteCommand(change) }),
  };
}
