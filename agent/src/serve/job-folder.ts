// The folders of one job: where it works, and what the runner keeps beside that.
import { mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { removeWorkdir } from '../loop/working-tree.ts';
import { RunSandbox } from '../sandbox/run-sandbox.ts';
import type { MissingSandbox, Sandbox } from '../sandbox/sandbox.ts';
import type { Workdir } from '../workdir/access.ts';

export interface FolderConfig {
  /** The one folder in which all jobs work. Without it each run gets its own under `scratch`. */
  workspace?: string;
  scratch: string;
  /** Absent when jobs have the runner's own rights. */
  sandbox?: Sandbox | MissingSandbox;
}

export interface JobFolder {
  workdir: Workdir;
  /** Holds the conversation while the run is unfinished. */
  memoryFile: string;
  /** Ends the process that works on the files, and keeps them. */
  release: () => void;
  /** For a run that has ended. A shared workspace stays. */
  remove(): Promise<void>;
}

export function openJobFolder({ workspace, scratch, sandbox }: FolderConfig, runId: string): JobFolder {
  const runFolder = join(scratch, encodeURIComponent(runId));
  const [memoryFile, sandboxFolder] = [`${runFolder}.json`, `${runFolder}.sandbox`];
  const createFolder = (folder: string): string => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return realpathSync(folder);
  };
  const root = workspace ?? createFolder(runFolder);
  const missing = sandbox && 'problem' in sandbox ? sandbox : undefined;
  const confined =
    sandbox && 'launch' in sandbox ? new RunSandbox(sandbox, root, createFolder(sandboxFolder)) : undefined;
  return {
    workdir: { root, sandbox: confined ?? missing },
    memoryFile,
    release: () => confined?.stopWorker(),
    async remove() {
      if (confined) await confined.clear({ keepWorkdir: workspace !== undefined });
      else if (!workspace) removeWorkdir(root);
      for (const path of [runFolder, sandboxFolder, memoryFile])
        rmSync(path, { recursive: true, force: true });
    },
  };
}
