import { EFFECTS, isEffectKind, levelPermits, type EffectKind } from './effects.ts';
import { isBlockedBy, parseEntries, startsWithWords, type CommandEntry } from './entries.ts';
import type { Program, ProgramSpec, SimpleCommand } from './model.ts';
import { SCRIPT_EFFECTS, type ShellPolicy } from './policy.ts';
import { flattenCommands } from './simple-command.ts';

/** The effects that further words could give a program. */
function listReachableEffects(program: Program | undefined): EffectKind[] {
  if (program === undefined) return ['run'];
  if (typeof program === 'string') return [program];
  const rules = [program.does, program.operands, ...Object.values(program.options ?? {})];
  return [
    ...rules.flatMap((rule) =>
      rule === undefined || rule === 'enters value' ? [] : isEffectKind(rule) ? rule : 'edit',
    ),
    ...(program.inspect ? (['run'] as const) : []),
    ...(program.subcommands
      ? [...program.subcommands.values(), program.otherwise].flatMap(listReachableEffects)
      : []),
  ];
}

/** Every effect of the commands that an entry allows. */
function listEntryEffects(entry: CommandEntry, policy: ShellPolicy): EffectKind[] {
  if (!entry.command)
    return (Object.keys(EFFECTS) as EffectKind[]).filter((kind) => levelPermits(policy.level, kind));
  if (entry.isReadOnly)
    return levelPermits(policy.level, 'edit') ? listReachableEffects(entry.command.program) : ['read'];
  return flattenCommands([entry.command]).flatMap((command) => [
    ...command.effects.map(({ kind }) => kind),
    ...listReachableEffects(command.program),
  ]);
}

/** A dry run does not count as running the command. */
const hasMilderForm = ({ unless = {} }: ProgramSpec): boolean =>
  Object.keys(unless).some((names) => !names.includes('--dry-run'));

/** The effects that no further word can take away. */
function listUnavoidableEffects({ program, effects, words }: SimpleCommand): EffectKind[] {
  const kinds = effects.map(({ kind }) => kind);
  if (program === undefined) return kinds;
  // `--version` makes any listed program a reader.
  if (words.length === 1) return [];
  const settled =
    typeof program === 'string' || !(hasMilderForm(program) || program.inspect || program.subcommands);
  return settled ? kinds : kinds.filter((kind) => kind === 'publish' || kind === 'forbidden');
}

/** Whether some command could begin with these words and also match the entry. */
function overlapsEntry({ pieces, command }: CommandEntry, words: readonly string[]): boolean {
  if (!command) return false;
  const shares = (form: readonly string[]): boolean =>
    form.length > 0 && (startsWithWords(form, words) || startsWithWords(words, form));
  const line = `${words.join(' ')} `;
  const head = pieces?.[0];
  return flattenCommands([command]).some((named) => {
    const { program, canonical } = named;
    // In `git -C *` the subcommand is still to come.
    const undecided = typeof program === 'object' && program.subcommands && canonical[1]?.startsWith('-');
    if (undecided && canonical[0] === words[0]) return true;
    const spelledOut = named === command && startsWithWords(command.words, canonical);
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
  return parseEntries(commandPrefix).some(({ command }) => {
    if (!command) return true;
    const coversAll = (entry: CommandEntry): boolean =>
      (!entry.pieces || entry.pieces.at(-1) === '') && isBlockedBy(entry, command);
    const kinds = listUnavoidableEffects(command);
    const acts = flattenCommands([command]).some(({ effects }) => effects.length > 0);
    if (inEarnest && acts && kinds.length === 0) kinds.push('run');
    if (policy.blocked.some(coversAll) || kinds.includes('forbidden')) return false;
    const isOptedIn = (kind: EffectKind): boolean =>
      policy.allowScripts
        ? SCRIPT_EFFECTS.includes(kind)
        : !!policy.allowChecks && (kind === 'run' || kind === 'scratch');
    if (policy.allowChecks && kinds.every((kind) => isOptedIn(kind) || levelPermits(policy.level, kind)))
      return true;
    const byLevel = kinds.every((kind) => levelPermits(policy.level, kind));
    if (!policy.allowed || kinds.length === 0) return byLevel;
    return policy.allowed.some(
      (entry) => overlapsEntry(entry, command.words) || (byLevel && entry.runsAnyCommand),
    );
  });
}

/** Whether any permitted command could change project files, other than those that start with `exceptPrefix`. */
export function mayChangeFiles(policy: ShellPolicy, exceptPrefix?: string): boolean {
  if (policy.level === 'none') return false;
  if (policy.allowChecks) return true;
  if (!policy.allowed) return policy.level !== 'read';
  const excepted = exceptPrefix === undefined ? [] : parseEntries(exceptPrefix);
  return policy.allowed
    .filter((entry) => !excepted.some(({ words }) => words.length > 0 && startsWithWords(entry.words, words)))
    .some((entry) => listEntryEffects(entry, policy).some((kind) => EFFECTS[kind].changes));
}

/** 0 nothing, 1 read, 3 run programs, 4 act outside. A shell that can edit can also run programs. */
export function rankShellPrivilege(policy: ShellPolicy): 0 | 1 | 2 | 3 | 4 {
  if (policy.level === 'none') return 0;
  if (!policy.allowed)
    return ({ read: policy.allowChecks ? 3 : 1, run: 3, edit: 3, any: 4 } as const)[policy.level];
  if (policy.level === 'any' && policy.allowed.some(({ runsAnyCommand }) => runsAnyCommand)) return 4;
  const kinds = policy.allowed.flatMap((entry) => listEntryEffects(entry, policy));
  if (kinds.includes('publish')) return 4;
  return !policy.allowChecks && kinds.every((kind) => kind === 'read') ? 1 : 3;
}
