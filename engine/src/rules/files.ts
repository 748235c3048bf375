import type { PathLocation } from '../calls/paths.ts';
import type { Action } from '../calls/types.ts';
import { permitsTool } from '../language/compile-state.ts';
import { mayMatchIn, pointsInto } from '../language/globs.ts';
import type { State } from '../language/workflow.ts';
import { Refused } from '../run/refused.ts';
import type { Run, VisitCounters } from '../run/run.ts';
import { truncate, formatList, formatCount } from '../text.ts';
import { isTestFile } from '../tree/test-files.ts';

export type TouchedPath = PathLocation & { folder?: boolean };

export const isScratch = ({ area }: PathLocation): boolean => area === 'temp' || area === 'notes';

/** Our credentials and the hook's settings are protected in every state. */
export function checkProtectedFiles({ edits, read }: Action): Refused | undefined {
  if (read?.secret)
    return new Refused(
      'protected',
      `${truncate(read.path)} holds Statewright's credentials, which an agent may not read.`,
    );
  const edit = edits?.find((one) => one.protected);
  return (
    edit &&
    new Refused(
      'protected',
      `${truncate(edit.path)} controls enforcement, so only a person may change it during a run.`,
    )
  );
}

/** The test files that this call or this run adds, where the state exempts them from its limits. */
export function listExemptFiles(state: State, run: Run, { edits = [] }: Action, files: string[]): string[] {
  if (!state.definition.exempt_new_tests) return [];
  const isNew = (path: string): boolean =>
    edits.some((edit) => edit.path === path && edit.effect === 'create') ||
    (run.checkouts?.some((checkout) =>
      checkout.files.some((file) => file.path === path && file.status === 'added'),
    ) ??
      run.created.includes(path));
  return files.filter((path) => isTestFile(path) && isNew(path));
}

/** What an edit tool may do, beyond the rules on paths. */
export function checkEdit(
  state: State,
  { edits = [], added = 0, removed = 0 }: Action,
  exempt: string[],
): Refused | undefined {
  if (edits.every(isScratch)) return undefined;
  const created = edits.find((edit) => edit.effect === 'create' && !isScratch(edit));
  if (created && !permitsTool(state, 'Write')) {
    const why = `${truncate(created.path)} does not exist, and creating a file needs Write, which "${state.name}" does not allow.`;
    return new Refused('allowed_tools', why);
  }
  const limit = state.definition.max_edit_lines;
  if (limit == null || Math.max(added, removed) <= limit) return undefined;
  if (edits.every((edit) => isScratch(edit) || exempt.includes(edit.path))) return undefined;
  const size = `This edit adds ${formatCount(added, 'line')} and removes ${removed}`;
  return new Refused(
    'max_edit_lines',
    `${size}, but "${state.name}" allows ${limit} a call (max_edit_lines). Make a smaller edit.`,
  );
}

export function checkPath(state: State, file: TouchedPath): Refused | undefined {
  if (isScratch(file)) return undefined;
  const { allowed_paths: allowed, blocked_paths: blocked, disallowed_tools } = state.definition;
  const name = truncate(file.path);
  if (file.area === 'outside') {
    if (!state.allows && !disallowed_tools?.length && !allowed) return undefined;
    return new Refused(
      'outside_project',
      `${name} lies outside the project. Scratch files may go in the temp folder.`,
    );
  }
  // A command may move or reformat a whole folder, with the blocked files in it.
  if (
    blocked &&
    (state.blocksPath?.(file.path) || (!file.folder && state.blocksPath && pointsInto(blocked, file.path)))
  ) {
    return new Refused('blocked_paths', `${name} may not be changed in "${state.name}" (blocked_paths).`);
  }
  if (!allowed || state.allowsPath?.(file.path) || (file.folder && mayMatchIn(allowed, file.path)))
    return undefined;
  return new Refused(
    'allowed_paths',
    `${name} is not among the files that "${state.name}" may change (allowed_paths).`,
  );
}

/** A command that alters files without naming them cannot be held to limits on files. */
export function checkUnnamedFiles({ definition, name, blocksPath }: State): Refused | undefined {
  const rule =
    (definition.allowed_paths && 'allowed_paths') ||
    (blocksPath && 'blocked_paths') ||
    (definition.max_files_per_state != null && 'max_files_per_state');
  if (!rule) return undefined;
  return new Refused(
    rule,
    `This command changes files that it does not name, and "${name}" limits which may change (${rule}). Name each file.`,
  );
}

export function checkFileCount(state: State, counters: VisitCounters, files: string[]): Refused | undefined {
  const limit = state.definition.max_files_per_state;
  if (limit == null || files.length === 0) return undefined;
  const edited = counters.files.map(([path]) => path);
  if (new Set([...edited, ...files]).size <= limit) return undefined;
  const stillEditable = edited.length > 0 ? ` You can still change ${formatList(edited)}.` : '';
  const extra = formatList(files.filter((path) => !edited.includes(path)).map((path) => truncate(path)));
  return new Refused(
    'max_files_per_state',
    `Changing ${extra} would pass the limit of ${formatCount(limit, 'file')} in "${state.name}" (max_files_per_state).${stillEditable}`,
  );
}
