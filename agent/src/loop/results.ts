import { listWorkflows, type ContextData } from '@statewright/engine/internal';
import { inWorkdir } from '../workdir/access.ts';
import type { RunContext } from './run-context.ts';

const MAX_UPLOAD_BYTES = 20 * 1024 * 1024;

/** What `meta.result` names, as far as the run has made it. */
export async function collectResults(
  runContext: RunContext,
): Promise<{ fields: ContextData; files: string[] }> {
  const { workflow, run } = runContext.session;
  const declared = listWorkflows(workflow).flatMap(({ definition }) => [
    definition.inputs,
    ...Object.values(definition.states).map(({ output }) => output),
  ]);
  const holdsFile = (name: string): boolean => declared.some((fields) => fields?.[name]?.type === 'file');
  const context = new Map(Object.entries(run.frame.context));
  const wanted = (workflow.meta.result ?? []).map((entry) =>
    typeof entry === 'string' ? { field: entry, file: undefined } : entry,
  );
  const names = wanted.flatMap(({ field }) => (field && context.has(field) ? [field] : []));
  const paths = [
    ...wanted.map(({ file }) => file),
    ...names.filter(holdsFile).map((name) => context.get(name)),
  ].filter((path) => typeof path === 'string');
  return {
    fields: Object.fromEntries(
      names.filter((name) => !holdsFile(name)).map((name) => [name, context.get(name)]),
    ),
    files: paths.length > 0 ? [...new Set(await inWorkdir(runContext, 'findFiles', paths))] : [],
  };
}

/** Puts the result files on the run's page, where it has one. */
export async function uploadResults(context: RunContext): Promise<void> {
  const { session, emit } = context;
  if (!session.upload) return;
  for (const name of (await collectResults(context)).files) {
    const content = await inWorkdir(context, 'readFile', name, MAX_UPLOAD_BYTES);
    if (content !== undefined) await session.upload(name, Buffer.from(content, 'base64'));
    else
      emit({
        event: 'notice',
        kind: 'result',
        message: `${name} is over 20 MiB, the most that can be uploaded.`,
      });
  }
}
