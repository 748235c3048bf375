// The hook bundles this module, so it depends on no library.
import { readPatch } from './patch.ts';
import type { Call } from './types.ts';

export { isInside, relativeTo, resolvePath } from './paths.ts';
export { isSecret } from './secrets.ts';
export { matchesWildcardPieces } from '../wildcards.ts';
export { readPatch };

export interface CallTarget {
  /** As the call wrote it. */
  path: string;
  /** The call replaces or deletes the whole file, so its length counts. */
  whole: boolean;
}

export interface Replacement {
  old: string;
  new: string;
  all: boolean;
}

export const countLines = (text: string): number =>
  text === '' ? 0 : text.split('\n').length - (text.endsWith('\n') ? 1 : 0);

const TOOLS_WITH_PATH = ['Read', 'Grep', 'Glob', 'LS', 'Edit', 'MultiEdit', 'Write', 'NotebookEdit'];

/** The files about which `describe` needs facts. The tool must have the registry's spelling. */
export function listCallTargets({ tool, input }: Call): CallTarget[] {
  if (tool === 'Patch') {
    const patch = readPatch(typeof input.patch === 'string' ? input.patch : '');
    return ('files' in patch ? patch.files : []).flatMap(({ path, effect, movedTo }) => [
      { path, whole: effect !== 'update' },
      ...(movedTo ? [{ path: movedTo, whole: true }] : []),
    ]);
  }
  if (!TOOLS_WITH_PATH.includes(tool)) return [];
  const path = input.file_path ?? input.notebook_path ?? input.path;
  return typeof path === 'string' && path !== '' ? [{ path, whole: tool === 'Write' }] : [];
}

/** The replacements of an Edit or a MultiEdit; undefined when one is malformed. */
export function listReplacements({ input }: Call): Replacement[] | undefined {
  const replacements: Replacement[] = [];
  for (const edit of Array.isArray(input.edits) ? (input.edits as unknown[]) : [input]) {
    const { old_string, new_string, replace_all } = (edit ?? {}) as Record<string, unknown>;
    if (typeof old_string !== 'string' || typeof new_string !== 'string') return undefined;
    replacements.push({ old: old_string, new: new_string, all: Boolean(replace_all) });
  }
  return replacements;
}
