import { diffArrays } from 'diff';
import { own } from '../json.ts';
import { locate, resolvePath } from './paths.ts';
import { isProtected } from './protected.ts';
import { countLines, readPatch, replacementsOf, targetsOf, type Replacement } from './targets.ts';
import type { Action, Call, Facts, FileEdit, FileFacts } from './types.ts';

type Edits = Pick<Action, 'edits' | 'added' | 'removed' | 'unreadable'>;

/** Past this many differing lines, finding the smallest diff takes too long, and every line counts as changed. */
const LARGEST_DIFF = 1000;

export function fileOf(facts: Facts, path: string): FileFacts {
  const known = own(facts.files, path);
  const named = facts.home && /^~(\/|$)/.test(path) ? facts.home + path.slice(1) : path;
  return { exists: false, ...known, real: resolvePath(facts.cwd, known?.real ?? named) };
}

function editOf(facts: Facts, path: string, deletes = false): FileEdit {
  const { real, exists } = fileOf(facts, path);
  const edit: FileEdit = {
    ...locate(facts, real),
    effect: deletes ? 'delete' : exists ? 'change' : 'create',
  };
  // A settings file may be a symlink, so the name that the call used counts too.
  return isProtected(facts, real) || isProtected(facts, resolvePath(facts.cwd, path))
    ? { ...edit, protected: true }
    : edit;
}

function changedLines(replacement: Replacement): [added: number, removed: number] {
  const linesOf = (text: string): string[] => text.split(/\r?\n/).slice(0, countLines(text));
  const [before, after] = [linesOf(replacement.old), linesOf(replacement.new)];
  const changes = diffArrays(before, after, { maxEditLength: LARGEST_DIFF }) ?? [];
  const kept = changes.reduce((sum, change) => sum + (change.added || change.removed ? 0 : change.count), 0);
  return [after.length - kept, before.length - kept];
}

function describePatch(text: unknown, facts: Facts): Edits {
  const patch = readPatch(typeof text === 'string' ? text : '');
  if ('error' in patch) return { unreadable: `The patch cannot be read: ${patch.error}.` };
  const total = { edits: [] as FileEdit[], added: 0, removed: 0 };
  for (const { path, effect, movedTo, added, removed } of patch.files) {
    const edits = [
      editOf(facts, path, effect === 'delete' || !!movedTo),
      ...(movedTo ? [editOf(facts, movedTo)] : []),
    ];
    total.edits.push(...edits);
    if (edits.every(({ area }) => area === 'temp')) continue;
    const replaced = movedTo ?? (effect === 'update' ? undefined : path);
    total.added += added;
    total.removed += removed + (replaced === undefined ? 0 : (fileOf(facts, replaced).lines ?? 0));
  }
  return total;
}

/** The files that a call of an edit tool touches, and the lines that it adds and removes. */
export function describeEdits(call: Call, facts: Facts): Edits {
  const { tool, input } = call;
  if (tool === 'Patch') return describePatch(input.patch, facts);
  const path = targetsOf(call)[0]?.path;
  if (path === undefined) return { unreadable: `${tool} needs a file_path.` };
  const edits = [editOf(facts, path)];

  if (tool === 'NotebookEdit')
    return { edits, added: countLines(String(input.new_source ?? '')), removed: 0 };
  if (tool === 'Write') {
    if (typeof input.content !== 'string') return { unreadable: 'Write needs its content as text.' };
    return { edits, added: countLines(input.content), removed: fileOf(facts, path).lines ?? 0 };
  }
  const replacements = replacementsOf(call);
  if (!replacements) return { unreadable: `${tool} needs old_string and new_string as text.` };
  const total = { edits, added: 0, removed: 0 };
  for (const [index, replacement] of replacements.entries()) {
    const times = replacement.all ? Math.max(1, facts.occurrences?.[index] ?? 1) : 1;
    const [added, removed] = changedLines(replacement);
    total.added += added * times;
    total.removed += removed * times;
  }
  return total;
}
