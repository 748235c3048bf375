// Finds the tasks that a command may run. The engine parses the command, so here its words are enough.
import type { ProjectTask, TaskRunner } from '@statewright/engine/internal';
import { relativeTo } from '@statewright/engine/targets';
import { dirname, join, resolve } from 'node:path';
import { readProjectFile } from '../detect/project-files.ts';
import { readTasks } from './task-files.ts';
import { hasWord, TASK_RUNNER_WORDS } from './runner-words.ts';

const MAX_TASKS = 100;
const MAX_WORDS = 200;
const MAX_SCRIPT_CHARACTERS = 20_000;

/** With quoted text kept whole too, since it may be a folder's name. */
function listWords(text: string): string[] {
  const quoted = [...text.matchAll(/(["'])(.*?)\1/g)].map(([, , inner = '']) => inner);
  const words = [...(text.match(/[^\s;&|()<>'"`=]+/g) ?? []), ...quoted];
  // `npm t` is short for `npm test`.
  return [...new Set(words.includes('t') ? [...words, 'test'] : words)].slice(0, MAX_WORDS);
}

/** The tasks that a command names and those that they name in turn, as the files in `checkout` define them now. */
export function findNamedTasks(command: string, cwd: string, checkout: string): ProjectTask[] {
  const found = new Map<string, ProjectTask>();

  function visitFolder(runner: TaskRunner, path: string, words: string[]): boolean {
    const folder = relativeTo(checkout, path);
    const tasks = folder && readTasks(runner, (fileName) => readProjectFile(join(path, fileName)));
    if (!tasks) return false;
    for (const name of words) {
      const [script, key] = [tasks.get(name), JSON.stringify([runner, folder, name])];
      if (script === undefined || script.length > MAX_SCRIPT_CHARACTERS) continue;
      if (found.has(key) || found.size >= MAX_TASKS) continue;
      found.set(key, { runner, folder, name, script });
      visitText(script, path);
    }
    return true;
  }

  function visitText(text: string, start: string): void {
    const words = listWords(text);
    for (const [runner, names] of TASK_RUNNER_WORDS) {
      if (!hasWord(text, names)) continue;
      // Any word may be the folder of a `cd`, a `-C` or a `--prefix`.
      for (const word of words) if (!word.startsWith('-')) visitFolder(runner, resolve(start, word), words);
      // All but make look for their file in the folders above, too.
      let folder = start;
      while (!visitFolder(runner, folder, words) && runner !== 'make' && folder.length > checkout.length)
        folder = dirname(folder);
    }
  }

  visitText(command, cwd);
  return [...found.values()];
}
