import { cpSync, existsSync, mkdtempSync, readdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { z } from 'zod';
import { UsageError } from '../errors.ts';
import { dropCommentKeys, readJsonObject, requireFolder } from '../launch/files.ts';

// A misspelt "judge" or a blank command would give a wrong score, and no sign of it.
const text = z.string().trim().min(1);
const taskSchema = z.strictObject({
  task: text,
  test: text,
  judge: text.nullish(),
});

/** A folder with task.json, the `project` that the model gets, and the `hidden` files that judge its work. */
export type EvalTask = z.infer<typeof taskSchema> & { name: string; folder: string };

/** Beside the bundle, or in the checkout when run from source. */
export function builtInTasksFolder(): string {
  const shipped = fileURLToPath(new URL('tasks', import.meta.url));
  return existsSync(shipped) ? shipped : fileURLToPath(new URL('../../tasks', import.meta.url));
}

function describeTaskFault(file: string, { issues }: z.ZodError): string {
  const unknown = issues.flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : []));
  if (unknown.length > 0)
    return `${file} has the unknown key ${JSON.stringify(unknown[0])}. Its keys are "task", "test" and "judge".`;
  return issues[0]?.path[0] === 'judge'
    ? `In ${file}, "judge" must be the command that runs the hidden tests, or be left out.`
    : `${file} needs "task", what to fix, and "test", the command that runs the tests.`;
}

async function readTask(folder: string): Promise<EvalTask> {
  const file = join(folder, 'task.json');
  const parsed = taskSchema.safeParse(dropCommentKeys(await readJsonObject(file)));
  if (!parsed.success) throw new UsageError(describeTaskFault(file, parsed.error));
  requireFolder(join(folder, 'project'));
  return { ...parsed.data, name: basename(folder), folder };
}

/** The task in a folder, or those in its subfolders. */
export async function readTasks(folder: string): Promise<EvalTask[]> {
  const top = resolve(requireFolder(folder));
  const candidates = [
    top,
    ...readdirSync(top)
      .sort()
      .map((name) => join(top, name)),
  ];
  const folders = candidates.filter((path) => existsSync(join(path, 'task.json')));
  if (folders.length === 0)
    throw new UsageError(`${folder} holds no task: a folder with task.json, project/ and hidden/.`);
  return Promise.all(folders.map(readTask));
}

/** A fresh copy of the project in the temp folder. The caller removes it. */
export function copyTaskProject({ folder }: EvalTask): string {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'statewright-task-')));
  cpSync(join(folder, 'project'), root, { recursive: true, verbatimSymlinks: true });
  return root;
}
