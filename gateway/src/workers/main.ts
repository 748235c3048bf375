// A worker thread's entry point. An unexpected error ends the thread, and the pool passes it on.
import { getPriority, setPriority } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { parentPort, workerData } from 'node:worker_threads';
import { HttpError } from '../errors.ts';
import { createTasks, type TaskName, type TaskReply, type WorkerSettings } from './tasks.ts';

/** About a third of a normal thread's share, so that heavy work still ends in time on a busy machine. */
const NICENESS = 5;

const tasks = createTasks(workerData as WorkerSettings);

async function runTask(name: TaskName, args: unknown[]): Promise<TaskReply> {
  try {
    return { value: await (tasks[name] as (...args: unknown[]) => unknown)(...args) };
  } catch (error) {
    if (!(error instanceof HttpError)) throw error;
    return { status: error.status, code: error.code, message: error.message, details: error.details };
  }
}

// Linux gives each thread its own priority, so verdicts come first when cores are few. Elsewhere this would slow the
// whole process.
if (process.platform === 'linux') setPriority(Math.max(getPriority(), NICENESS));

parentPort?.on('message', async ({ name, args }: { name: TaskName; args: unknown[] }) => {
  const reply = await runTask(name, args);
  parentPort?.postMessage({ reply, heapBytes: getHeapStatistics().total_physical_size });
});
parentPort?.postMessage('ready');
