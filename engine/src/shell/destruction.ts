// Tells the destruction that `statewright undo` or a build can repair from the destruction that nothing can.
import { locatePath, relativeTo, type Place } from '../calls/paths.ts';
import { matchesWildcardPieces } from '../wildcards.ts';
import { isBuildOutput } from './build-output.ts';
import { containsProject, resolveMarkedPath } from './file-effects.ts';
import type { FileOperation, SimpleCommand } from './model.ts';
import { hasEffect, quoteCommand } from './simple-command.ts';
import { ANY_NAMES, GLOB, holdsAnyText, isKnown, quoteText } from './words.ts';

/** Whether a path with wildcards could be this one, lie in it or hold it. */
function mayOverlap(pattern: string, path: string): boolean {
  const names = path.split('/');
  return pattern.split('/').every((part, at) => {
    const name = names[at];
    // The shell's `*` skips hidden names.
    if (name === undefined || (part.startsWith(GLOB) && name.startsWith('.'))) return name === undefined;
    return matchesWildcardPieces(part.split(/[\ufdd0-\ufdd3]/), name);
  });
}

/** `find -name` limits what a removal can reach. */
function matchesFindFilter({ canonical }: SimpleCommand, path: string): boolean {
  const names = canonical.filter(
    (_, at) => canonical[0] === 'find' && /^-i?name$/.test(canonical[at - 1] ?? ''),
  );
  return (
    names.length === 0 ||
    names.some((name) => matchesWildcardPieces(name.split('*'), path.replace(/.*\//, '')))
  );
}

/** What a removal takes that the saved states of the working tree do not hold. */
function findLostFiles(
  { path: word }: FileOperation,
  line: readonly SimpleCommand[],
  place: Place,
): string | undefined {
  const absolute = resolveMarkedPath(place, word);
  const { area, path } = locatePath(place, absolute);
  if (holdsAnyText(absolute) && area !== 'temp') return 'files that it does not name';
  if (area === 'outside') return `${quoteText(absolute)}, outside the project`;
  if (area !== 'project')
    return place.temp.includes(absolute) || containsProject(place, absolute)
      ? quoteText(absolute)
      : undefined;
  if (path === '.' || relativeTo('/.git', `/${path}`) !== undefined)
    return path.endsWith('.lock') ? undefined : quoteText(absolute);
  if (isBuildOutput(path)) return undefined;
  const ignored = place.project?.ignored;
  if (!ignored) return `${quoteText(path)}, of which no copy may exist`;
  const isReached = (entry: string): boolean =>
    mayOverlap(path, entry) &&
    (!path.includes(ANY_NAMES) || line.every((command) => matchesFindFilter(command, entry)));
  const lost = ignored.find((entry) => !isBuildOutput(entry) && isReached(entry));
  return lost && `${quoteText(lost)}, which git ignores, so no copy of it is kept`;
}

/** Putting a few named files back is an ordinary way to take back an edit. So is removing untracked files. */
function isRecoverableGitCommand({ canonical: [program, subcommand = '', ...rest] }: SimpleCommand): boolean {
  if (program !== 'git') return false;
  if (subcommand === 'clean') return !rest.some((word) => /^-[a-z]*x/i.test(word));
  const last = rest.at(-1) ?? '';
  return (
    /^(?:checkout|restore)$/.test(subcommand) &&
    isKnown(last) &&
    /[^./]\.\w+$/.test(last) &&
    !rest.includes('.')
  );
}

const overwritesRemote = ({ canonical: [program, subcommand, ...rest] }: SimpleCommand): boolean =>
  program === 'git' &&
  subcommand === 'push' &&
  rest.some((word) => /^(?:-[a-z]*[fd][a-z]*|--(?:force|delete|mirror|prune)|[+:].+)$/.test(word));

const deletesRemote = (command: SimpleCommand): boolean =>
  hasEffect(command, 'publish') &&
  command.canonical
    .slice(1, 4)
    .some((word) => /^(?:delete|destroy|unpublish|uninstall|rm|rb|yank)(?:-|$)/.test(word));

/** A sentence on what the commands destroy for good, if anything. */
export function explainLastingDestruction(
  commands: readonly SimpleCommand[],
  place: Place,
): string | undefined {
  for (const command of commands) {
    if (overwritesRemote(command) || deletesRemote(command))
      return `${quoteCommand(command)} can destroy something remote.`;
    if (hasEffect(command, 'destroy') && !isRecoverableGitCommand(command))
      return `${quoteCommand(command)} can destroy work that neither \`statewright undo\` nor a build brings back.`;
    for (const operation of command.fileOperations) {
      const lost = operation.kind === 'remove' ? findLostFiles(operation, commands, place) : undefined;
      if (lost) return `${quoteCommand(command)} deletes ${lost}.`;
    }
  }
  return undefined;
}
