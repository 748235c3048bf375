import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { emitter, type AgentEvent } from '../events.ts';
import { newMemory } from '../loop/conversation.ts';
import { drive } from '../loop/drive.ts';
import { LocalSession, startLocal, type Source } from '../session/local.ts';
import type { Settings } from '../settings.ts';
import { COMMAND_SECONDS } from '../tools/bash.ts';
import { runCommand } from '../tools/process.ts';
import { scratchCopy, type Task } from './tasks.ts';

export interface Attempt {
  /** The hidden tests pass. */
  solved: boolean;
  /** The run reached a successful final state. */
  claimed: boolean;
  steps: number;
  tokens: number;
  seconds: number;
}

/** Lays the hidden files over the model's work, in place of any that it changed, and runs the tests. */
async function judge(task: Task, root: string, signal: AbortSignal): Promise<boolean> {
  const hidden = join(task.folder, 'hidden');
  if (existsSync(hidden)) cpSync(hidden, root, { recursive: true });
  const { exitCode } = await runCommand(task.judge ?? task.test, {
    cwd: root,
    seconds: COMMAND_SECONDS,
    signal,
  });
  signal.throwIfAborted();
  return exitCode === 0;
}

/** One try at a task, in a copy of its project. Throws when Ollama fails, which says nothing about the model. */
export async function attempt(
  task: Task,
  source: Source,
  {
    settings,
    signal,
    onEvent,
  }: { settings: Settings; signal: AbortSignal; onEvent(event: AgentEvent): void },
): Promise<Attempt> {
  const root = scratchCopy(task);
  try {
    const bindings = Object.fromEntries(
      Object.keys(source.definition.checks ?? {}).map((name) => [name, [task.test]]),
    );
    const session = new LocalSession(startLocal(source, { bindings }));
    let tokens = 0;
    const emit = emitter(onEvent, (event) => {
      if (event.event === 'llm_response') tokens += event.prompt_tokens + event.completion_tokens;
    });
    const memory = newMemory();
    const started = performance.now();
    const asked = `${task.task}\nThe tests run with \`${task.test}\`.`;
    const ending = await drive({
      session,
      root,
      task: asked,
      settings,
      memory,
      emit,
      signal,
    });
    const seconds = Math.round((performance.now() - started) / 1000);
    signal.throwIfAborted();
    if (ending.kind === 'unavailable') throw new Error(ending.error);
    const solved = await judge(task, root, signal);
    return { solved, claimed: session.run.status === 'completed', steps: memory.steps, tokens, seconds };
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
