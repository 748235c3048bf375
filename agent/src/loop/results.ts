import { listWorkflows, type ContextData } from '@statewright/engine/internal';
import { readFileSync, statSync } from 'node:fs';
import { resolveInWorkdir, isWorkdirFile, toDisplayPath } from '../tools/workdir.ts';
import type { RunContext } from './run-context.ts';

const MAX_UPLOAD_BYTES = 20 * 1024 * 1024;

/** What `meta.result` names, as far as the run has made it. */
export function collectResults({ session: { workflow, run }, root }: RunContext): {
  fields: ContextData;
  files: string[];
} {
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
  ];
  return {
    fields: Object.fromEntries(
      names.filter((name) => !holdsFile(name)).map((name) => [name, context.get(name)]),
    ),
    files: [
      ...new Set(
        paths.flatMap((path) =>
          typeof path === 'string' && isWorkdirFile(root, path)
            ? [toDisplayPath(root, resolveInWorkdir(root, path))]
            : [],
        ),
      ),
    ],
  };
}

/** Puts the result files on the run's page, where it has one. */
export async function uploadResults(context: RunContext): Promise<void> {
  const { session, root, emit } = context;
  if (!session.upload) return;
  for (const name of collectResults(context).files) {
    const path = resolveInWorkdir(root, name);
    if (statSync(path).size <= MAX_UPLOAD_BYTES) await session.upload(name, readFileSync(path));
    else
      emit({
        event: 'notice',
        kind: 'result',
        message: `${name} is over 20 MiB, the most that can be uploaded.`,
      });
  }
}
