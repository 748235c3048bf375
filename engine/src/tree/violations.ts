// A command is judged by its words before it runs. Here the same rules are applied to what it really changed.
import { isProtected } from '../calls/protected.ts';
import { permitsTool } from '../language/compile-state.ts';
import type { State } from '../language/workflow.ts';
import { checkPath } from '../rules/files.ts';
import type { OpenCall } from '../run/run.ts';
import { formatCount } from '../text.ts';
import type { Violation } from './checkout.ts';
import type { ChangedFile, LineCounts } from './facts.ts';

export type BrokenRule = Pick<Violation, 'path' | 'rule' | 'detail'>;

/** A file that one call changed. `lines` are that call's alone. */
export interface CallChange {
  file: ChangedFile;
  isNew: boolean;
  lines: LineCounts;
}

/** A package manager rewrites these as it likes, so their size says nothing about the agent's change. */
const LOCK_FILE =
  /(?:^|\/)(?:[^/]+\.lockb?|package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$/;

function checkFile(
  state: State,
  call: OpenCall,
  root: string,
  { file: { path }, isNew }: CallChange,
): BrokenRule | undefined {
  if (isProtected({ root, cwd: root, temp: [] }, `${root}/${path}`))
    return { path, rule: 'protected', detail: 'controls enforcement, so only a person may change it' };
  const refusal = checkPath(state, { area: 'project', path });
  if (refusal) return { path, rule: refusal.rule, detail: `may not be changed in "${state.name}"` };
  if (call.files?.includes(path) || LOCK_FILE.test(path)) return undefined;
  if (call.watch?.mayChange === 'nothing')
    return { path, rule: 'shell', detail: `was changed in "${state.name}", which may not change files` };
  if (isNew && call.watch?.mayChange === 'existing')
    return {
      path,
      rule: 'allowed_tools',
      detail: `was created in "${state.name}", which does not allow Write`,
    };
  return undefined;
}

/** Moving a file removes all of its lines and adds them elsewhere, but changes none. */
function dropMoves(changes: CallChange[]): CallChange[] {
  const deleted = changes.filter(({ file }) => file.status === 'deleted');
  const moved = new Set<CallChange>();
  for (const added of changes.filter(({ isNew }) => isNew)) {
    const source = deleted.find((one) => !moved.has(one) && one.lines.removed === added.lines.added);
    if (source) moved.add(source).add(added);
  }
  return changes.filter((change) => !moved.has(change));
}

function checkLines({ name, definition }: State, changes: CallChange[]): BrokenRule[] {
  const limit = definition.max_edit_lines;
  if (limit == null) return [];
  const edits = dropMoves(changes);
  const sum = (side: keyof LineCounts): number => edits.reduce((total, { lines }) => total + lines[side], 0);
  const size = Math.max(sum('added'), sum('removed'));
  if (size <= limit) return [];
  const detail = `was part of a change of ${formatCount(size, 'line')}, and "${name}" allows ${limit} a call`;
  return edits.map(({ file: { path } }) => ({ path, rule: 'max_edit_lines', detail }));
}

/**
 * The rules that a call's changes break, and the files that now count toward `max_files_per_state`.
 * `counted` are the files that count already.
 */
export function checkCallChanges(
  state: State,
  call: OpenCall,
  root: string,
  changes: CallChange[],
  counted: readonly string[],
): { broken: BrokenRule[]; newlyCounted: string[] } {
  const broken = changes.flatMap((change) => checkFile(state, call, root, change) ?? []);
  const isExempt = ({ role, status, path }: ChangedFile): boolean =>
    LOCK_FILE.test(path) || (!!state.definition.exempt_new_tests && role === 'test' && status === 'added');
  const listRemaining = (): CallChange[] =>
    changes.filter(({ file }) => !isExempt(file) && !broken.some(({ path }) => path === file.path));
  broken.push(...checkLines(state, listRemaining()));

  const limit = state.definition.max_files_per_state;
  if (limit == null) return { broken, newlyCounted: [] };
  const paths = listRemaining()
    .map(({ file }) => file.path)
    .filter((path) => !counted.includes(path));
  const room = Math.max(0, limit - counted.length);
  const detail = `is past the ${formatCount(limit, 'file')} that "${state.name}" may change`;
  broken.push(...paths.slice(room).map((path) => ({ path, rule: 'max_files_per_state', detail })));
  return { broken, newlyCounted: paths.slice(0, room) };
}

/** What a state lets a command change that does not name its files. */
export function getCommandReach(state: State, isCheck: boolean): 'nothing' | 'existing' | 'all' {
  // A workflow that lists `npm run format` wants what that does. Listing the tests is no such wish,
  // and where any script may run, the list says nothing of this one.
  const { allowed_commands, allow_scripts } = state.definition;
  const isListed = !!allowed_commands?.length && !isCheck && !allow_scripts;
  if (isListed || state.shell === 'any' || permitsTool(state, 'Write')) return 'all';
  if (permitsTool(state, 'Edit')) return 'existing';
  return state.shell === 'edit' ? 'all' : 'nothing';
}
