// A task such as `npm run x` is judged by its name, unless the project says what it runs.
import { relativeTo, resolvePath, type Place } from '../calls/paths.ts';
import type { ProjectTask } from '../calls/project-commands.ts';
import { isBuildOutput } from './build-output.ts';
import { isCheckCommand, normalizeCommand } from './checks/normalize.ts';
import { classifyTaskPurpose } from './checks/tools.ts';
import type { EffectKind } from './effects.ts';
import { resolveMarkedPath } from './file-effects.ts';
import type { SimpleCommand } from './model.ts';
import { classifyTaskName } from './programs/table.ts';
import { flattenCommands, hasEffect } from './simple-command.ts';
import { START_FOLDER, isKnown, quoteText } from './words.ts';

const PICKS_PACKAGES = /^(?:-[rFw]|-ws|--(?:recursive|filter|workspaces?))(?:=|$)/;

/** The tasks that a command may run: those of the nearest folder that has one, or of any package that it may pick. */
function findTasks(command: SimpleCommand, place: Place): ProjectTask[] {
  const { tool, program, operands, options, cwd } = normalizeCommand(command);
  const runner = program === 'bun' ? undefined : tool?.tasks;
  const names = runner === 'make' ? operands : operands.slice(0, 1);
  const named = (place.project?.tasks ?? []).filter(
    (task) => task.runner === runner && names.includes(task.name),
  );
  const picks = options.filter((option) => PICKS_PACKAGES.test(option));
  if (named.length === 0 || picks.length > 0) {
    const picked = picks.map((option) =>
      named.filter(({ folder }) => option.replace(/^[^=]*=(?:\.\/)?/, '') === folder),
    );
    return picked.every((tasks) => tasks.length > 0) ? picked.flat() : named;
  }
  const folder = resolveMarkedPath(place, cwd);
  const tops = [place.root, ...(place.worktrees ?? [])];
  const above = named.filter((task) => tops.some((top) => relativeTo(resolvePath(top, task.folder), folder)));
  const deepest = Math.max(...above.map((task) => task.folder.replace(/^\.$/, '').length));
  return above.filter((task) => task.folder.replace(/^\.$/, '').length === deepest);
}

/** A task may clear and fill build folders. Any other removal is destruction. */
const destroysWork = (command: SimpleCommand): boolean =>
  hasEffect(command, 'destroy') ||
  command.fileOperations.some(
    ({ kind, path }) =>
      kind === 'remove' && path.startsWith(START_FOLDER) && isKnown(path) && !isBuildOutput(path),
  );

/** The gravest thing that a task's commands are known to do. What a test or a build does to files, the tree shows. */
function findGravestEffect(name: string, commands: SimpleCommand[]): [EffectKind, SimpleCommand] | undefined {
  const isTestOrBuild = classifyTaskPurpose(name) !== undefined && !/lint/i.test(name);
  const rules: [EffectKind, (command: SimpleCommand) => boolean][] = [
    ['forbidden', (command) => !isTestOrBuild && hasEffect(command, 'forbidden')],
    ['publish', (command) => hasEffect(command, 'publish')],
    ['destroy', (command) => !isTestOrBuild && !/clean/i.test(name) && destroysWork(command)],
    ['edit', (command) => !isTestOrBuild && (hasEffect(command, 'edit') || hasEffect(command, 'write'))],
  ];
  for (const [kind, applies] of rules) {
    const command = commands.find(applies);
    if (command) return [kind, command];
  }
  return undefined;
}

const isReading = ({ effects, fileOperations }: SimpleCommand): boolean =>
  effects.length + fileOperations.length === 0;

/**
 * Replaces the guess from each task's name with what its script does. `parse` reads a script, and `parsed` holds those
 * read so far, so that tasks which call each other come to an end.
 */
export function lookUpTasks(
  commands: readonly SimpleCommand[],
  place: Place,
  parse: (script: string) => SimpleCommand[],
  parsed = new Map<ProjectTask, SimpleCommand[]>(),
): void {
  for (const command of flattenCommands(commands))
    for (const task of command.effects.length > 0 ? findTasks(command, place) : []) {
      let steps = parsed.get(task);
      if (!steps) {
        parsed.set(task, []);
        steps = parse(task.script);
        lookUpTasks(steps, { ...place, cwd: resolvePath(place.root, task.folder) }, parse, parsed);
        parsed.set(task, steps);
      }
      const all = flattenCommands(steps);
      const onlyChecks =
        all.some(isCheckCommand) && all.every((step) => isCheckCommand(step) || isReading(step));
      command.task = {
        commands: [...(command.task?.commands ?? []), ...steps],
        onlyChecks: onlyChecks && (command.task?.onlyChecks ?? true),
      };
      const guess = command.effects.find(({ kind }) => kind === classifyTaskName(task.name));
      if (guess && onlyChecks) guess.kind = 'run';
      const [kind, cause] = findGravestEffect(task.name, all) ?? [];
      if (kind && cause) command.effects.push({ kind, through: quoteText(cause.written) });
    }
}

/** The commands with all that they start, the scripts of their tasks included. */
export function flattenWithTasks(commands: readonly SimpleCommand[]): SimpleCommand[] {
  const found = new Set(flattenCommands(commands));
  // A set goes on to the items that are added while it is iterated.
  for (const { task } of found) for (const step of flattenCommands(task?.commands ?? [])) found.add(step);
  return [...found];
}
