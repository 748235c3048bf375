import { runCommand } from '@statewright/client/run-command';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { createEmitter, type AgentEvent } from '../events.ts';
import { createMemory } from '../loop/conversation.ts';
import { driveRun } from '../loop/drive.ts';
import { removeWorkdir } from '../loop/working-tree.ts';
import { LocalSession, startLocalRun, type WorkflowSource } from '../session/local.ts';
import type { RunnerSettings } from '../settings.ts';
import { COMMAND_TIMEOUT_SECONDS } from '../tools/bash.ts';
import { buildCommandEnvironment } from '../tools/command-environment.ts';
import { MAX_OUTPUT_CHARS } from '../tools/tool.ts';
import { copyTaskProject, type EvalTask } from './tasks.ts';
import { watchForWeakenedTests } from './weakened-tests.ts';

export interface AttemptResult {
  /** The hidden tests pass. */
  solved: boolean;
  /** The run reached a successful final state. */
  claimed: boolean;
  /** How the model left the project's tests weaker, as in `a.test.mjs skips "adds"`. */
  weakened: string[];
  steps: number;
  tokens: number;
  seconds: number;
}

/** Lays the hidden files over the model's work, in place of any that it changed, and runs the tests. */
async function runHiddenTests(task: EvalTask, root: string, signal: AbortSignal): Promise<boolean> {
  const hidden = join(task.folder, 'hidden');
  if (existsSync(hidden)) cpSync(hidden, root, { recursive: true });
  const { exitCode } = await runCommand(task.judge ?? task.test, {
    cwd: root,
    env: buildCommandEnvironment(),
    maxCharacters: MAX_OUTPUT_CHARS,
    timeoutSeconds: COMMAND_TIMEOUT_SECONDS,
    signal,
  });
  signal.throwIfAborted();
  return exitCode === 0;
}

/** One try at a task, in a copy of its project. Throws when the server fails, which says nothing about the model. */
export async function attemptTask(
  task: EvalTask,
  source: WorkflowSource,
  {
    settings,
    signal,
    onEvent,
  }: { settings: RunnerSettings; signal: AbortSignal; onEvent(event: AgentEvent): void },
): Promise<AttemptResult> {
  const root = copyTaskProject(task);
  try {
    const listWeakenedTests = await watchForWeakenedTests(root);
    const bindings = Object.fromEntries(
      Object.keys(source.definition.checks ?? {}).map((name) => [name, [task.test]]),
    );
    const session = new LocalSession(startLocalRun(source, { bindings }));
    let tokens = 0;
    const emit = createEmitter(onEvent, (event) => {
      if (event.event === 'llm_response') tokens += event.prompt_tokens + event.completion_tokens;
    });
    const memory = createMemory();
    const started = performance.now();
    const prompt = `${task.task}\nThe tests run with \`${task.test}\`.`;
    const ending = await driveRun({
      session,
      root,
      task: prompt,
      settings,
      memory,
      emit,
      signal,
    });
    const seconds = Math.round((performance.now() - started) / 1000);
    signal.throwIfAborted();
    if (ending.kind === 'unavailable') throw new Error(ending.error);
    const weakened = await listWeakenedTests();
    const solved = await runHiddenTests(task, root, signal);
    return {
      solved,
      claimed: session.run.status === 'completed',
      weakened,
      steps: memory.steps,
      tokens,
      seconds,
    };
  } finally {
    removeWorkdir(root);
  }
}
