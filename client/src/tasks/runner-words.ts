import type { TaskRunner } from '@statewright/engine/internal';

/** Whether the text holds one of these as a whole word. Most hold none, and then no pattern has to be compiled. */
export const hasWord = (text: string, words: readonly string[]): boolean =>
  words.some((word) => text.includes(word) && new RegExp(`(?<!\\w)${word}\\b`).test(text));

/** What a command must hold to run a task of each runner. Other commands need no task file to be read. */
export const TASK_RUNNER_WORDS: [TaskRunner, string[]][] = [
  ['npm', ['npm', 'pnpm', 'yarn', 'bun', 'run-s', 'run-p', '--run']],
  ['make', ['make', 'gmake']],
  ['just', ['just']],
  ['mise', ['mise']],
];
