import { diffArrays } from 'diff';
import { getOwn } from '../json.ts';
import { locatePath, resolvePath } from './paths.ts';
import { isProtected } from './protected.ts';
import { countLines, readPatch, listReplacements, listCallTargets, type Replacement } from './targets.ts';
import type { Action, Call, Facts, FileEdit, FileFacts } from './types.ts';

type EditDetails = Pick<Action, 'edits' | 'added' | 'removed' | 'unreadable'>;

/** Past this many differing lines, finding the smallest diff takes too long, and every line counts as changed. */
const MAX_DIFF_LINES = 1000;

export function getFileFacts(facts: Facts, path: string): FileFacts {
  const known = getOwn(facts.files, path);
  const named = facts.home && /^~(\/|$)/.test(path) ? facts.home + path.slice(1) : path;
  return { exists: false, ...known, real: resolvePath(facts.cwd, known?.real ?? named) };
}

function describeFileEdit(facts: Facts, path: string, deletes = false): FileEdit {
  const { real, exists } = getFileFacts(facts, path);
  const edit: FileEdit = {
    ...locatePath(facts, real),
    effect: deletes ? 'delete' : exists ? 'change' : 'create',
  };
  // A settings file may be a symlink, so the name that the call used counts too.
  return isProtected(facts, real) || isProtected(facts, resolvePath(facts.cwd, path))
    ? { ...edit, protected: true }
    : edit;
}

function countChangedLines(replacement: Replacement): [added: number, removed: number] {
  const splitLines = (text: string): string[] => text.split(/\r?\n/).slice(0, countLines(text));
  const [before, after] = [splitLines(replacement.old), splitLines(replacement.new)];
  const changes = diffArrays(before, after, { maxEditLength: MAX_DIFF_LINES }) ?? [];
  const kept = changes.reduce((sum, change) => sum + (change.added || change.removed ? 0 : change.count), 0);
  return [after.length - kept, before.length - kept];
}

function describePatch(text: unknown, facts: Facts): EditDetails {
  const patch = readPatch(typeof text === 'string' ? text : '');
  if ('error' in patch) return { unreadable: `The patch cannot be read: ${patch.error}.` };
  const total = { edits: [] as FileEdit[], added: 0, removed: 0 };
  for (const { path, effect, movedTo, added, removed } of patch.files) {
    const edits = [
      describeFileEdit(facts, path, effect === 'delete' || !!movedTo),
      ...(movedTo ? [describeFileEdit(facts, movedTo)] : []),
    ];
    total.edits.push(...edits);
    if (edits.every(({ area }) => area === 'temp')) continue;
    const replaced = movedTo ?? (effect === 'update' ? undefined : path);
    total.added += added;
    total.removed += removed + (replaced === undefined ? 0 : (getFileFacts(facts, replaced).lines ?? 0));
  }
  return total;
}

/** The files that a call of an edit tool touches, and the lines that it adds and removes. */
export function describeEdits(call: Call, facts: Facts): EditDetails {
  const { tool, input } = call;
  if (tool === 'Patch') return describePatch(input.patch, facts);
  const path = listCallTargets(call)[0]?.path;
  if (path === undefined) return { unreadable: `${tool} needs a file_path.` };
  const edits = [describeFileEdit(facts, path)];

  if (tool === 'NotebookEdit')
    return { edits, added: countLines(String(input.new_source ?? '')), removed: 0 };
  if (tool === 'Write') {
    if (typeof input.content !== 'string') return { unreadable: 'Write needs its content as text.' };
    return { edits, added: countLines(input.content), removed: getFileFacts(facts, path).lines ?? 0 };
  }
  const replacements = listReplacements(call);
  if (!replacements) return { unreadable: `${tool} needs old_string and new_string as text.` };
  const total = { edits, added: 0, removed: 0 };
  for (const [index, replacement] of replacements.entries()) {
    const times = replacement.all ? Math.max(1, facts.occurrences?.[index] ?? 1) : 1;
    const [added, removed] = countChangedLines(replacement);
    total.added += added * times;
    total.removed += removed * times;
  }
  return total;
}
