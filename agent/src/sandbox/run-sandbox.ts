import { quoteShellWord } from '@statewright/client';
import { runCommand } from '@statewright/client/run-command';
import type { CommandEnvironment } from '@statewright/engine/internal';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { buildCommandEnvironment } from '../tools/command-environment.ts';
import type { OperationName } from '../workdir/operations.ts';
import type { Launch, Sandbox } from './sandbox.ts';
import { WorkerProcess } from './worker-process.ts';

/** The sandbox of one run: its working folder, and a home and a temporary folder of its own. */
export class RunSandbox {
  readonly #sandbox: Sandbox;
  readonly #root: string;
  readonly #home: string;
  readonly #temp: string;
  /** The worker's home. It holds the saved states of the files, which commands may not change. */
  readonly #workerHome: string;
  readonly #worker: WorkerProcess;

  /** `ownFolder` is outside the working folder, and is kept for as long as the run lasts. */
  constructor(sandbox: Sandbox, root: string, ownFolder: string) {
    this.#sandbox = sandbox;
    this.#root = root;
    this.#home = join(ownFolder, 'home');
    this.#temp = join(ownFolder, 'tmp');
    this.#workerHome = join(ownFolder, 'worker');
    for (const folder of [this.#home, this.#temp, this.#workerHome])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    const env = { ...sandbox.env, HOME: this.#workerHome, TMPDIR: this.#workerHome };
    this.#worker = new WorkerProcess(sandbox.launch([root, this.#workerHome], env), root);
  }

  launchCommand(state?: CommandEnvironment): Launch {
    const base = { ...this.#sandbox.env, HOME: this.#home, TMPDIR: this.#temp };
    return this.#sandbox.launch([this.#root, this.#home, this.#temp], buildCommandEnvironment(state, base));
  }

  perform(name: OperationName, args: unknown[]): Promise<unknown> {
    return this.#worker.request({ root: this.#root, name, args });
  }

  /** A later operation starts the worker again. */
  stopWorker(): void {
    this.#worker.stop();
  }

  /** Empties the run's folders from inside, also those that a command made read-only. */
  async clear({ keepWorkdir }: { keepWorkdir: boolean }): Promise<void> {
    this.stopWorker();
    const folders = [this.#home, this.#temp, this.#workerHome, ...(keepWorkdir ? [] : [this.#root])];
    const names = folders.map(quoteShellWord).join(' ');
    await runCommand(`chmod -R u+rwX ${names}; find ${names} -mindepth 1 -delete`, {
      cwd: '/',
      ...this.#sandbox.launch(folders, this.#sandbox.env),
      maxCharacters: 1000,
    });
  }
}
