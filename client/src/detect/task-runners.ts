// A `test` or `lint` task of make, just or mise is one more way to run the suites that its script runs.
import { DETECTED_CHECKS, type DetectedCheck } from '@statewright/engine/project-checks';
import { posix } from 'node:path';
import { readTasks, TASK_FILES } from '../tasks/task-files.ts';
import type { TaskScripts } from '../tasks/task.ts';
import { runIn, type FoundPackage, type FoundSuite } from './found-suite.ts';
import { isWithin, type ProjectFiles } from './project-files.ts';

/** In the order of preference. */
export const TASK_NAMES: Record<DetectedCheck, string[]> = {
  tests: ['test', 'tests', 'test:unit', 'test-unit', 'test:run', 'test:ci'],
  lint: ['lint:check', 'lint', 'eslint'],
  typecheck: [
    'typecheck',
    'type-check',
    'check-types',
    'check:types',
    'test:types',
    'lint:types',
    'types',
    'tsc',
    'mypy',
  ],
};

const TASK_FILE = /(?:GNUm|[Mm])akefile|\.?[Jj]ustfile|\.?mise\.toml/;
const LINTS_OR_FORMATS = /lint|fmt|format|ruff|flake8|black|mypy|clippy|vet\b|prettier/;

/** A task's script, followed by those of the tasks that it runs. */
function expandTask(tasks: TaskScripts, launch: string, name: string): string {
  const names = new Set([name]);
  for (const current of names)
    for (const [, others = ''] of (tasks.get(current) ?? '').matchAll(
      new RegExp(`\\b${launch} ([\\w:. -]+)`, 'g'),
    ))
      for (const other of others.split(' ')) if (tasks.has(other)) names.add(other);
  return [...names].map((one) => tasks.get(one)).join('\n');
}

/** The packages that a script in `folder` checks: it runs a tool of theirs there, or names their folder. */
export function listPackagesCheckedByScript(
  script: string,
  folder: string,
  suites: FoundSuite[],
): FoundPackage[] {
  const lines = script.split(/\n|(?<=\)) && /);
  const words = (line: string): string[] =>
    (line.match(/[\w@./-]+/g) ?? []).map((word) => posix.normalize(word).replace(/\/$/, ''));
  return suites.flatMap(({ packages }) => {
    const [main] = packages;
    if (!main?.ecosystem || !isWithin(folder, main.folder)) return [];
    const { programs } = main.ecosystem;
    const isRunBy = (line: string): boolean =>
      main.folder === folder
        ? programs.test(line)
        : words(line).includes(posix.relative(folder, main.folder)) &&
          (programs.test(line) || /\b(?:make|just)\b/.test(line));
    return lines.some(isRunBy) ? packages : [];
  });
}

function findTaskName(check: DetectedCheck, tasks: TaskScripts, launch: string): string | undefined {
  const name = TASK_NAMES[check].find((one) => tasks.get(one));
  if (name || check !== 'tests' || !tasks.get('check')) return name;
  // `make check` runs the tests by an old convention, but in many projects it only lints.
  const script = expandTask(tasks, launch, 'check');
  return /test|spec/.test(script) || !LINTS_OR_FORMATS.test(script) ? 'check' : undefined;
}

/** `known` are the suites that the languages' own files gave. Tasks that run an unknown script come first. */
export function addTaskSuites(files: ProjectFiles, known: FoundSuite[]): FoundSuite[] {
  const all = [...known];
  for (const folder of new Set(['.', ...files.listProjectFolders(TASK_FILE)]))
    for (const runner of ['make', 'just', 'mise'] as const) {
      const tasks = readTasks(runner, (fileName) => files.read(folder, fileName));
      const { launch } = TASK_FILES[runner];
      for (const check of DETECTED_CHECKS) {
        const name = tasks && findTaskName(check, tasks, launch);
        if (!name) continue;
        const suites = all.filter((suite) => suite.check === check);
        const commands = runIn(folder, [`${launch} ${name}`]);
        const packages = listPackagesCheckedByScript(expandTask(tasks, launch, name), folder, suites);
        if (packages.length > 0) {
          all.push({ check, commands, packages });
          continue;
        }
        const here = suites.flatMap((suite) => suite.packages).filter((one) => one.folder === folder);
        // In a subfolder of something that is checked already, such a task is a detail of that.
        const isNested =
          here.length === 0 &&
          suites.some((suite) => suite.packages.some((one) => isWithin(one.folder, folder)));
        if (!isNested)
          all.unshift({
            check,
            commands,
            packages: here.length > 0 ? here.map((one) => ({ ...one, untested: false })) : [{ folder }],
          });
      }
    }
  return all;
}
