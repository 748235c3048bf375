import { parseJson } from '@statewright/client';
import type { ContextData, Definition } from '@statewright/engine/internal';
import { UsageError } from '../errors.ts';
import { resolveInWorkdir, isWorkdirFile, toDisplayPath } from '../tools/workdir.ts';

/** The values of `--input NAME=VALUE` in their declared types. The engine checks the rest. */
export function parseInputFlags(
  pairs: string[],
  { inputs }: Definition,
  task: string | undefined,
  root: string,
): ContextData {
  const declared = new Map(Object.entries(inputs ?? {}));
  const given = pairs.map((pair): [string, unknown] => {
    const name =
      [...declared.keys()].find((known) => pair.startsWith(`${known}=`)) ?? pair.split('=', 1)[0] ?? '';
    if (name === pair) throw new UsageError(`--input takes NAME=VALUE, not "${pair}".`);
    const text = pair.slice(name.length + 1);
    const type = declared.get(name)?.type ?? 'string';
    if (type !== 'file') return [name, type === 'string' ? text : (parseJson(text) ?? text)];
    if (isWorkdirFile(root, text)) return [name, toDisplayPath(root, resolveInWorkdir(root, text))];
    throw new UsageError(
      `The input "${name}" must name a file in the working folder, ${root}, and "${text}" is none.`,
    );
  });
  return Object.fromEntries([...(task && declared.has('task') ? [['task', task]] : []), ...given]);
}
