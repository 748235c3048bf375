import type { Call } from '@statewright/engine/internal';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { builtInTasksFolder, readTasks, type EvalTask } from './eval/tasks.ts';
import { readJsonObject } from './launch/files.ts';

export interface Demo extends EvalTask {
  /** Scripted replies that fix the project under the `bugfix` template. */
  replies: (Call & { say?: string })[];
}

const recordingPath = ({ folder }: EvalTask): string => join(folder, 'recording.json');

/** The built-in tasks that come with a recording. */
export async function listDemos(): Promise<Demo[]> {
  const recorded = (await readTasks(builtInTasksFolder())).filter((task) => existsSync(recordingPath(task)));
  return Promise.all(
    recorded.map(async (task) => ({
      ...task,
      replies: (await readJsonObject(recordingPath(task))).replies as Demo['replies'],
    })),
  );
}
