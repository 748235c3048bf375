import type { Call } from '@statewright/engine/internal';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ownTasks, readTasks, type Task } from './eval/tasks.ts';
import { readObject } from './launch/files.ts';

export interface Demo extends Task {
  /** Scripted replies that fix the project under the `bugfix` template. */
  replies: (Call & { say?: string })[];
}

const recordingOf = ({ folder }: Task): string => join(folder, 'recording.json');

/** The built-in tasks that come with a recording. */
export async function demos(): Promise<Demo[]> {
  const recorded = (await readTasks(ownTasks())).filter((task) => existsSync(recordingOf(task)));
  return Promise.all(
    recorded.map(async (task) => ({
      ...task,
      replies: (await readObject(recordingOf(task))).replies as Demo['replies'],
    })),
  );
}
