import { findCheckParts, type CheckPart } from './checks/match.ts';
import { isActivation, isCheckCommand } from './checks/normalize.ts';
import { EFFECTS, explainEffect, levelPermits, type CommandEffect, type EffectKind } from './effects.ts';
import { findAllowingEntries, findInnerEntry, type CommandEntry } from './entries.ts';
import { collectFileEffects } from './file-effects.ts';
import type { ParsedCommand, SimpleCommand } from './model.ts';
import { SCRIPT_EFFECTS, type ShellPolicy } from './policy.ts';
import { POSITION, flattenCommands, isOpaque, getRole, quoteCommand } from './simple-command.ts';
import type { ShellContext, ShellRefusal, ShellRuling } from './types.ts';

/** What an inner command inherits from the command that starts it. */
interface InheritedVerdict {
  /** The `allowed_commands` entry that matched the outer command. */
  entry?: CommandEntry | undefined;
  check?: boolean;
  granted?: boolean;
}

const isChange = ({ kind }: CommandEffect): boolean => EFFECTS[kind].changes;

/** The entry `pytest` does not allow `pytest --basetemp=src`, and the entry `*test*` does not allow `rm -rf tests`. */
function refuseUnintendedDestruction(
  command: SimpleCommand,
  files: readonly CommandEffect[],
  entry: CommandEntry | undefined,
): ShellRefusal {
  if (!entry || entry.text === '*') return undefined;
  const { program, fileOperations = [] } = entry.command ?? {};
  const onlyRuns = typeof program === 'object' && program.does === 'run' && fileOperations.length === 0;
  if (entry.command && !onlyRuns) return undefined;
  const destroys = (entry.command ? files : [...command.effects, ...files]).find(
    ({ kind }) => kind === 'destroy',
  );
  return destroys && { rule: 'allowed_commands', why: explainEffect(quoteCommand(command), destroys) };
}

/** The commands of a line that belong to some checks. */
interface CheckCommands {
  /** Runs of a whole command of a check. All that they do belongs to the check. */
  whole: Set<SimpleCommand>;
  /** Narrowed runs and the wrappers around any run, each with the effects that belong to the check. */
  related: Map<SimpleCommand, EffectKind[]>;
  /** Those of `related` that lead to a whole run. */
  launchers: Set<SimpleCommand>;
}

const NO_CHECK_COMMANDS: CheckCommands = { whole: new Set(), related: new Map(), launchers: new Set() };

function groupCheckCommands(
  parts: readonly CheckPart[],
  activations: readonly SimpleCommand[],
): CheckCommands {
  if (parts.length === 0) return NO_CHECK_COMMANDS;
  const found: CheckCommands = { whole: new Set(), related: new Map(), launchers: new Set() };
  const addLaunchers = (launchers: readonly SimpleCommand[], isWhole: boolean): void => {
    for (const launcher of launchers) {
      found.related.set(launcher, ['run']);
      if (isWhole) found.launchers.add(launcher);
    }
  };
  for (const { typed, wanted, isWhole } of parts) {
    if (isWhole) found.whole.add(typed.command);
    else found.related.set(typed.command, ['run', ...wanted.command.effects.map(({ kind }) => kind)]);
    addLaunchers(typed.wrappers, isWhole);
  }
  addLaunchers(activations, found.whole.size > 0);
  return found;
}

/** Checks each command against the level and `allowed_commands`, and gathers what the line changes. */
export class PolicyEvaluator {
  readonly ruling: ShellRuling = { changes: false, files: [], unnamedFiles: false };
  /** The first refusal found. */
  refusal: ShellRefusal;
  sawGranted = false;
  readonly #policy: ShellPolicy;
  readonly #context: ShellContext;
  readonly #granted: CheckCommands;
  readonly #checks: CheckCommands;
  readonly #hasCheck: boolean;
  #changesBeyondChecks = false;

  constructor(policy: ShellPolicy, parsed: ParsedCommand, context: ShellContext) {
    this.#policy = policy;
    this.#context = context;
    const commands = flattenCommands(parsed.commands);
    const activations = commands.filter(isActivation);
    const parts = findCheckParts(context.checks, parsed, context.place);
    this.#checks = groupCheckCommands(parts, activations);
    this.#granted = groupCheckCommands(findCheckParts(context.granted, parsed, context.place), activations);
    this.#hasCheck = parts.length > 0 || commands.some(isCheckCommand);
  }

  get runsChecks(): boolean {
    return this.#hasCheck && !this.#changesBeyondChecks;
  }

  evaluate(command: SimpleCommand, outer: InheritedVerdict = {}): void {
    const { own: files, redirects } = collectFileEffects(
      command,
      this.#context,
      this.ruling,
      !!this.#policy.allowChecks,
    );
    const own = files.length > 0 ? [...command.effects, ...files] : command.effects;
    const fromVariables = own.filter((effect) => effect.fromVariable);

    const granted = outer.granted === true || this.#granted.whole.has(command);
    const check = granted || outer.check === true || this.#checks.whole.has(command);
    this.sawGranted ||= granted || this.#granted.related.has(command);
    this.#recordChanges(
      command,
      check || this.#checks.launchers.has(command) ? fromVariables : own,
      redirects,
    );

    const entry = (outer.entry && findInnerEntry(outer.entry, command)) ?? this.#findEntry(command);
    const remaining = this.#dropAllowedEffects(command, own);
    const isAllowed = granted || remaining.length < own.length || this.#granted.related.has(command);
    if (granted)
      this.refusal ??= this.#refuseAboveLevel(command, this.#dropAllowedEffects(command, fromVariables));
    else if (isAllowed && !entry) this.refusal ??= this.#refuseAboveLevel(command, remaining);
    else this.refusal ??= this.#refuseCommand(command, remaining, entry, outer);
    if (!granted) this.refusal ??= refuseUnintendedDestruction(command, files, entry);
    this.refusal ??= this.#refuseRedirects(
      redirects,
      isAllowed || entry !== undefined || !!this.#policy.allowScripts,
    );
    for (const inner of command.inner)
      this.evaluate(inner, inner.position.endsWith(POSITION.configured) ? {} : { entry, check, granted });
  }

  #isPartOfCheck(command: SimpleCommand): boolean {
    return this.#hasCheck && (isCheckCommand(command) || isActivation(command));
  }

  #recordChanges(
    command: SimpleCommand,
    effects: readonly CommandEffect[],
    redirects: readonly CommandEffect[],
  ): void {
    const changes = (redirects.length > 0 ? [...effects, ...redirects] : effects).filter(isChange);
    if (changes.length === 0) return;
    this.ruling.changes = true;
    const expected = this.#checks.related.get(command) ?? (this.#isPartOfCheck(command) ? ['run'] : []);
    this.#changesBeyondChecks ||= changes.some(
      ({ kind, fromVariable }) => !expected.includes(kind) && !(fromVariable && kind === 'run'),
    );
  }

  /** Leaves out what a granted check, `allow_checks` or `allow_scripts` lets the command do. */
  #dropAllowedEffects(command: SimpleCommand, effects: CommandEffect[]): CommandEffect[] {
    const { allowChecks, allowScripts } = this.#policy;
    if (effects.length === 0 || !(allowChecks || allowScripts || this.#granted.related.has(command)))
      return effects;
    const ofChecks = [
      ...(this.#granted.related.get(command) ?? []),
      ...(allowChecks && this.#isPartOfCheck(command) ? (['run', 'scratch'] as const) : []),
    ];
    const keepsOutput = allowChecks && this.#hasCheck && command.piped;
    return effects.filter(
      ({ kind, fromVariable }) =>
        !(allowScripts && SCRIPT_EFFECTS.includes(kind)) &&
        !(keepsOutput && kind === 'scratch') &&
        (fromVariable ?? !ofChecks.includes(kind)),
    );
  }

  /** The matching entry that allows the most. After a refusal the search is skipped, to save time. */
  #findEntry(command: SimpleCommand): CommandEntry | undefined {
    const { level, extra, allowed = extra } = this.#policy;
    if (this.refusal || !allowed || level === 'none') return undefined;
    const matching = findAllowingEntries(allowed, command);
    if (matching.some((entry) => extra?.includes(entry))) this.ruling.runsExtra = true;
    return matching.find((entry) => entry.command && !entry.isReadOnly) ?? matching[0];
  }

  #refuseAboveLevel(command: SimpleCommand, effects: readonly CommandEffect[]): ShellRefusal {
    const beyond = effects.filter(({ kind }) => !levelPermits(this.#policy.level, kind));
    const gravest = beyond.findLast(({ kind }) => EFFECTS[kind].level === 'any') ?? beyond.at(-1);
    return gravest && { rule: 'shell', why: explainEffect(quoteCommand(command), gravest) };
  }

  #refuseCommand(
    command: SimpleCommand,
    effects: readonly CommandEffect[],
    entry: CommandEntry | undefined,
    outer: InheritedVerdict,
  ): ShellRefusal {
    const { level, allowed } = this.#policy;
    if (level === 'none')
      return this.#needsNoEntry(command, effects) && effects.length === 0
        ? undefined
        : { rule: 'shell', why: `${quoteCommand(command)} is a shell command, and this state has no shell.` };
    if (!allowed) {
      const refusal = this.#refuseAboveLevel(command, effects);
      if (!refusal || !entry) return refusal;
    }

    const uncovered = effects.find(
      (effect) =>
        effect.fromVariable ?? (entry?.isReadOnly && isChange(effect) && !levelPermits(level, 'edit')),
    );
    if (uncovered) return { rule: 'allowed_commands', why: explainEffect(quoteCommand(command), uncovered) };
    // An entry that starts with a wildcard has no command, and grants nothing.
    if (entry?.command && !entry.isReadOnly && (!isOpaque(command) || isOpaque(entry.command)))
      return undefined;
    if (entry || outer.entry?.runsAnyCommand || this.#needsNoEntry(command, effects))
      return this.#refuseAboveLevel(command, effects);
    return {
      rule: 'allowed_commands',
      why: `${quoteCommand(command)} is not among this state's allowed commands.`,
    };
  }

  /** `cd`, `echo`, filters in a pipe and read-only commands need no `allowed_commands` entry. */
  #needsNoEntry(command: SimpleCommand, effects: readonly CommandEffect[]): boolean {
    const role = getRole(command);
    if (command.words.length === 0 || role === 'shell' || (role === 'filter' && command.piped))
      return effects.every(({ kind }) => kind === 'scratch');
    return this.#policy.mayRead && this.#policy.level !== 'none' && effects.length === 0;
  }

  /** A listed command may always keep its output in a scratch file. */
  #refuseRedirects(effects: readonly CommandEffect[], listed: boolean): ShellRefusal {
    const { level, allowed, allowScripts } = this.#policy;
    const refused = effects.find(({ kind }) =>
      kind === 'scratch'
        ? !listed && !levelPermits(level, kind)
        : kind !== 'script' && (allowed !== undefined || !levelPermits(level, kind)),
    );
    if (!refused) return undefined;
    const scratchHint = (levelPermits(level, 'scratch') || allowScripts) && refused.kind === 'write';
    const instead = scratchHint
      ? 'Use the Edit or Write tool, or put scratch files in the temp folder.'
      : undefined;
    return { rule: 'shell', why: explainEffect('A redirect', { ...refused, instead }) };
  }
}
