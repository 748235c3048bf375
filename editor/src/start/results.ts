import type { RunDetail, RunFile } from '@statewright/api';
import type { Workflow } from '@statewright/engine/internal';

export type ResultFormat = 'text' | 'markdown' | 'html';

export interface RunResults {
  fields: { name: string; value: unknown; format: ResultFormat }[];
  /** A file with a format is also shown on the page. */
  files: (RunFile & { format?: ResultFormat })[];
  /** Files that the result names but that the run did not leave. */
  missingFiles: string[];
}

/** What `meta.result` asks to show, as far as the run has it. */
export function collectResults(
  { context, files }: Pick<RunDetail, 'context' | 'files'>,
  { meta, states }: Workflow,
): RunResults {
  const wanted = (meta.result ?? []).map((item) => (typeof item === 'string' ? { field: item } : item));
  const made = files.filter(({ kind }) => kind === 'result');
  const valueOf = (field: string) => (Object.hasOwn(context, field) ? context[field] : undefined);
  const wasMade = (value: unknown) => files.some(({ name }) => name === value);
  const holdsFile = (field: string) =>
    [...states.values()].some(({ definition }) => definition.output?.[field]?.type === 'file');
  const namedFiles = wanted.map(({ file, field }) => file ?? (field && holdsFile(field) && valueOf(field)));
  const isFile = (value: unknown) => made.some(({ name }) => name === value) || namedFiles.includes(value);

  return {
    missingFiles: namedFiles
      .filter((name) => typeof name === 'string')
      .filter((name) => name && !wasMade(name)),
    fields: wanted.flatMap(({ field, format }) => {
      const value = field == null ? undefined : valueOf(field);
      return field == null || value == null || isFile(value)
        ? []
        : [{ name: field, value, format: format ?? 'markdown' }];
    }),
    files: made.map((made) => {
      const entry = wanted.find(({ file, field }) => (file ?? (field && valueOf(field))) === made.name);
      return { ...made, format: entry?.format ?? guessFormat(made.name) };
    }),
  };
}

const guessFormat = (name: string): ResultFormat | undefined =>
  /\.md$/i.test(name) ? 'markdown' : /\.html?$/i.test(name) ? 'html' : undefined;
