import type { TaskRunner } from '@statewright/engine/internal';

/** What a command must hold to run a task of each runner. Other commands need no task file to be read. */
export const TASK_RUNNER_WORDS: [TaskRunner, RegExp][] = [
  ['npm', /\b(?:npm|pnpm|yarn|bun|run-[sp])\b|--run\b/],
  ['make', /\bg?make\b/],
  ['just', /\bjust\b/],
  ['mise', /\bmise\b/],
];
