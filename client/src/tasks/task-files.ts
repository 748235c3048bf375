// The files in which a project defines its tasks, and how each is read.
import type { TaskRunner } from '@statewright/engine/internal';
import { parse } from 'jsonc-parser';
import { isObject, stripBom, type JsonObject } from '../json.ts';
import { parseJustfile } from './just.ts';
import { parseMakefile } from './make.ts';
import { asObject, joinSteps, listStrings, parseToml, type TaskScripts } from './task.ts';

export const parseManifest = (text = ''): JsonObject => asObject(parse(stripBom(text)));

function parsePackageScripts(text: string): TaskScripts {
  const scripts = new Map(Object.entries(asObject(parseManifest(text).scripts)));
  const withHooks = (name: string): string =>
    joinSteps([`pre${name}`, name, `post${name}`].flatMap((part) => listStrings(scripts.get(part))));
  return new Map([...scripts.keys()].map((name) => [name, withHooks(name)]));
}

function parseMiseTasks(text: string): TaskScripts {
  const toScript = (task: unknown): string => {
    const { run, depends, dir, file } = isObject(task) ? task : ({ run: task } as JsonObject);
    const own = joinSteps(listStrings(run ?? file));
    const inFolder = typeof dir === 'string' && !dir.includes('{{') ? `cd ${dir} && ${own}` : own;
    return joinSteps([...listStrings(depends).map((other) => `mise run ${other}`), inFolder]);
  };
  return new Map(
    Object.entries(asObject(parseToml(text).tasks)).map(([name, task]) => [name, toScript(task)]),
  );
}

interface TaskFileFormat {
  /** In the order in which the runner looks for them. */
  fileNames: string[];
  parse(text: string): TaskScripts;
  /** The words in front of a task's name. */
  launch: string;
}

export const TASK_FILES: Record<TaskRunner, TaskFileFormat> = {
  npm: { fileNames: ['package.json'], parse: parsePackageScripts, launch: 'npm run' },
  make: { fileNames: ['GNUmakefile', 'makefile', 'Makefile'], parse: parseMakefile, launch: 'make' },
  just: { fileNames: ['justfile', 'Justfile', '.justfile'], parse: parseJustfile, launch: 'just' },
  mise: {
    fileNames: [
      'mise.toml',
      '.mise.toml',
      '.config/mise.toml',
      '.config/mise/config.toml',
      '.mise/config.toml',
    ],
    parse: parseMiseTasks,
    launch: 'mise run',
  },
};

/** The tasks of one runner in one folder. `read` takes a file's name there, and gives undefined if it is absent. */
export function readTasks(
  runner: TaskRunner,
  read: (fileName: string) => string | undefined,
): TaskScripts | undefined {
  for (const fileName of TASK_FILES[runner].fileNames) {
    const text = read(fileName);
    if (text !== undefined) return TASK_FILES[runner].parse(text);
  }
  return undefined;
}
