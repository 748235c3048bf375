import { EFFECTS, isKind, permits, type Kind } from './effects.ts';
import { blocks, readEntries, startsWith, type Entry } from './entries.ts';
import type { ShellPolicy } from './policy.ts';
import type { Program, Spec } from './programs/table.ts';
import { allSteps, type Step } from './step.ts';

/** The effects that further words could give a program. */
function reach(program: Program | undefined): Kind[] {
  if (program === undefined) return ['run'];
  if (typeof program === 'string') return [program];
  const rules = [program.does, program.operands, ...Object.values(program.options ?? {})];
  return [
    ...rules.flatMap((rule) =>
      rule === undefined || rule === 'enters value' ? [] : isKind(rule) ? rule : 'edit',
    ),
    ...(program.inspect ? (['run'] as const) : []),
    ...(program.subcommands ? [...program.subcommands.values(), program.otherwise].flatMap(reach) : []),
  ];
}

/** Every effect of the commands that an entry admits. */
function effectsOf(entry: Entry, policy: ShellPolicy): Kind[] {
  if (!entry.step) return (Object.keys(EFFECTS) as Kind[]).filter((kind) => permits(policy.level, kind));
  if (entry.reads) return permits(policy.level, 'edit') ? reach(entry.step.program) : ['read'];
  return allSteps([entry.step]).flatMap((step) => [
    ...step.effects.map(({ kind }) => kind),
    ...reach(step.program),
  ]);
}

/** A dry run does not count as running the command. */
const hasMilderForm = ({ unless = {} }: Spec): boolean =>
  Object.keys(unless).some((names) => !names.includes('--dry-run'));

/** The effects that no further word can take away. */
function lasting({ program, effects, words }: Step): Kind[] {
  const kinds = effects.map(({ kind }) => kind);
  if (program === undefined) return kinds;
  // `--version` makes any listed program a reader.
  if (words.length === 1) return [];
  const settled =
    typeof program === 'string' || !(hasMilderForm(program) || program.inspect || program.subcommands);
  return settled ? kinds : kinds.filter((kind) => kind === 'publish' || kind === 'forbidden');
}

/** Whether some command could begin with these words and also match the entry. */
function overlaps({ pieces, step }: Entry, words: readonly string[]): boolean {
  if (!step) return false;
  const shares = (form: readonly string[]): boolean =>
    form.length > 0 && (startsWith(form, words) || startsWith(words, form));
  const line = `${words.join(' ')} `;
  const head = pieces?.[0];
  return allSteps([step]).some((named) => {
    const { program, canonical } = named;
    // In `git -C *` the subcommand is still to come.
    const undecided = typeof program === 'object' && program.subcommands && canonical[1]?.startsWith('-');
    if (undecided && canonical[0] === words[0]) return true;
    const spelledOut = named === step && startsWith(step.words, canonical);
    if (head !== undefined && spelledOut) return head.startsWith(line) || line.startsWith(head);
    return shares(named.words) || shares(canonical);
  });
}

/**
 * Whether any permitted command line could run a command that starts with these words. Errs toward yes.
 * With `inEarnest`, a form that is known to do nothing, such as `make deploy -n`, does not count for one that acts.
 */
export function couldRunPrefix(policy: ShellPolicy, commandPrefix: string, inEarnest = false): boolean {
  if (policy.level === 'none') return false;
  return readEntries(commandPrefix).some(({ step }) => {
    if (!step) return true;
    const coversAll = (entry: Entry): boolean =>
      (!entry.pieces || entry.pieces.at(-1) === '') && blocks(entry, step);
    const kinds = lasting(step);
    const acts = allSteps([step]).some(({ effects }) => effects.length > 0);
    if (inEarnest && acts && kinds.length === 0) kinds.push('run');
    if (policy.blocked.some(coversAll) || kinds.includes('forbidden')) return false;
    const byLevel = kinds.every((kind) => permits(policy.level, kind));
    if (!policy.allowed || kinds.length === 0) return byLevel;
    return policy.allowed.some((entry) => overlaps(entry, step.words) || (byLevel && entry.launches));
  });
}

/** Whether any permitted command could change project files, other than those that start with `exceptPrefix`. */
export function mayChangeFiles(policy: ShellPolicy, exceptPrefix?: string): boolean {
  if (policy.level === 'none') return false;
  if (!policy.allowed) return policy.level !== 'read';
  const excepted = exceptPrefix === undefined ? [] : readEntries(exceptPrefix);
  return policy.allowed
    .filter((entry) => !excepted.some(({ words }) => words.length > 0 && startsWith(entry.words, words)))
    .some((entry) => effectsOf(entry, policy).some((kind) => EFFECTS[kind].changes));
}

/** 0 nothing, 1 read, 3 run programs, 4 act outside. A shell that can edit can also run programs. */
export function rankShellPrivilege(policy: ShellPolicy): 0 | 1 | 2 | 3 | 4 {
  if (policy.level === 'none') return 0;
  if (!policy.allowed) return ({ read: 1, run: 3, edit: 3, any: 4 } as const)[policy.level];
  if (policy.level === 'any' && policy.allowed.some(({ launches }) => launches)) return 4;
  const kinds = policy.allowed.flatMap((entry) => effectsOf(entry, policy));
  if (kinds.includes('publish')) return 4;
  return kinds.every((kind) => kind === 'read') ? 1 : 3;
}
