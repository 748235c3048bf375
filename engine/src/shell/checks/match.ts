// Whether a command line runs the command of a check: whole, in its folder, and so that its outcome can be known.
import { relativeTo, resolvePath, type Place } from '../../calls/paths.ts';
import { startsWithWords } from '../entries.ts';
import { DEVICE, resolveMarkedPath } from '../file-effects.ts';
import type { ParsedCommand, SimpleCommand } from '../model.ts';
import { parseCommand } from '../parse.ts';
import { POSITION, flattenCommands } from '../simple-command.ts';
import type { CheckCommand, CheckMatch } from '../types.ts';
import { isKnown, joinPath, quoteText, splitWords, toWordSet } from '../words.ts';
import { listInvocations, listOwnWords, type Invocation } from './invocations.ts';
import { isActivation, listProgramNames, listsOption, splitArguments } from './normalize.ts';
import { findNearbyChanges, findOutcomeSource, isHarmlessVariable } from './surroundings.ts';

interface CompiledCheck extends CheckCommand {
  /** Its commands, without those that only lead up to them. */
  steps: Invocation[];
  /** The one that it is recognised by. */
  main: Invocation | undefined;
  /** The files that it writes by redirection. */
  redirects: string[];
  signature: string;
}

const PREPARING = toWordSet('cd pushd pwd echo set');

/** Whether a command only prepares for the next one, like `cd`. */
function isPreparation({ command, program, variables }: Invocation): boolean {
  const { words, position, effects, inner, written } = command;
  if (inner.length + variables.length > 0) return false;
  if (effects.length > 0) return position !== '' && isActivation(command);
  if (position.includes(POSITION.substituted))
    return words.join(' ') === 'git rev-parse --show-toplevel' || program === 'pwd';
  return written === '' || (position !== '' && PREPARING.has(program));
}

const listRedirectTargets = (commands: readonly SimpleCommand[]): string[] =>
  flattenCommands(commands).flatMap(({ fileOperations }) =>
    fileOperations.flatMap(({ path, redirect }) => (redirect && !DEVICE.test(path) ? path : [])),
  );

const compiledChecks = new WeakMap<CheckCommand, CompiledCheck>();

function compileCheck(command: CheckCommand): CompiledCheck {
  let check = compiledChecks.get(command);
  if (!check) {
    const parsed = parseCommand(command.text);
    const steps = listInvocations(parsed).filter((step) => !isPreparation(step));
    const main = steps.findLast((step) => step.command.effects.length > 0) ?? steps.at(-1);
    const signature = JSON.stringify(
      steps.map(({ program, operands, options, cwd }) => [program, operands, options, cwd]),
    );
    check = { ...command, steps, main, signature, redirects: listRedirectTargets(parsed.commands) };
    compiledChecks.set(command, check);
  }
  return check;
}

const programs = new WeakMap<ParsedCommand, Set<string>>();
const groups = new WeakMap<ParsedCommand, Map<string, Invocation[]>>();

/** Grouped by program once, since a line can hold many thousands of commands and a run dozens of checks. */
function findRunsOf(parsed: ParsedCommand, program: string): readonly Invocation[] {
  // Most lines hold no check, and their names alone show that.
  let names = programs.get(parsed);
  if (!names)
    programs.set(parsed, (names = new Set(flattenCommands(parsed.commands).flatMap(listProgramNames))));
  if (!names.has(program)) return [];
  let grouped = groups.get(parsed);
  if (!grouped) {
    groups.set(parsed, (grouped = new Map<string, Invocation[]>()));
    for (const one of listInvocations(parsed)) {
      const others = grouped.get(one.program);
      if (others) others.push(one);
      else if (one.program !== '') grouped.set(one.program, [one]);
    }
  }
  return grouped.get(program) ?? [];
}

/** The checkout in which a command runs in the same folder as the wanted one does in its own. */
function findCheckout(typed: Invocation, wanted: Invocation, place: Place): string | undefined {
  const folder = resolveMarkedPath(place, typed.cwd);
  return [place.root, ...(place.worktrees ?? [])].find(
    (root) => folder === resolveMarkedPath({ ...place, root, cwd: root }, wanted.cwd),
  );
}

/** How many operands say what it does, like `test` in `go test ./...`, rather than what it does it to. */
function countLeadingOperands({ tool, operands }: Invocation): number {
  if (!tool) return operands.length;
  const hasSubcommand =
    tool.tasks ?? [tool.tests, tool.checks].some((list) => typeof list === 'string' && !list.startsWith('-'));
  return hasSubcommand || operands[0] === 'check' || operands[0] === 'format'
    ? Math.min(operands.length, operands[0] === 'check' && tool.tests === 'check' ? 2 : 1)
    : 0;
}

/** Whether it is the same program, subcommand or task, whatever it is pointed at. */
function runsSameThing(typed: Invocation, wanted: Invocation): boolean {
  const sameOptions = wanted.tool
    ? typed.purpose === wanted.purpose
    : wanted.options.every((one) => typed.options.includes(one));
  return (
    typed.program === wanted.program &&
    sameOptions &&
    typed.command.input === wanted.command.input &&
    startsWithWords(typed.operands, wanted.operands.slice(0, countLeadingOperands(wanted)))
  );
}

/** Whether the paths that it is given hold every test file. With none given, the runner finds them all by itself. */
function coversTestFiles(
  typed: Invocation,
  paths: string[],
  check: CompiledCheck,
  place: Place,
  checkout: string,
): boolean {
  if (!typed.tool?.takesPaths || !paths.every(isKnown)) return false;
  const given = paths.map((path) => resolveMarkedPath(place, joinPath(typed.cwd, path)));
  const files = check.testPaths?.length
    ? check.testPaths.map((path) => resolvePath(checkout, path))
    : [resolveMarkedPath(place, typed.cwd)];
  return files.every((file) => given.some((path) => relativeTo(path, file) !== undefined));
}

/** The options of a launcher can pick the environment, as in `uv run --python 3.9 pytest`. */
const keepsLauncherOptions = (typed: Invocation, wanted: Invocation): boolean =>
  wanted.wrappers
    .filter(({ effects }) => effects.length > 0)
    .map((wrapper) => listOwnWords(wrapper).filter((word) => word !== '--' && word !== '-m'))
    .filter((words) => words.some((word) => word.startsWith('-')))
    .every((words) => typed.wrappers.some((wrapper) => words.every((word) => wrapper.words.includes(word))));

/** What keeps a run of the same thing from being the whole of the wanted one. */
function explainDifference(
  typed: Invocation,
  wanted: Invocation,
  check: CompiledCheck,
  place: Place,
  checkout: string,
): string | undefined {
  const { tool, purpose } = wanted;
  const missing = wanted.options.find((option) => !typed.options.includes(option));
  if (missing) return `it leaves out ${quoteText(missing)}`;
  if (!keepsLauncherOptions(typed, wanted))
    return 'it leaves out options of the program that starts the check';

  let operands = typed.operands;
  const allowed = new Set(wanted.options);
  const line = ` ${typed.command.words.join(' ')} `;
  for (const flag of check.flags) {
    // A single letter may be part of a cluster such as `-xq`.
    if (/^-\w$/.test(flag)) allowed.add(flag);
    if (!line.includes(` ${flag} `)) continue;
    const parts = splitArguments(splitWords(flag), tool);
    for (const option of parts.options) allowed.add(option);
    operands = operands.filter((word) => wanted.operands.includes(word) || !parts.operands.includes(word));
  }
  const isAllowed = (option: string): boolean =>
    allowed.has(option) ||
    (/^-[a-z]+$/i.test(option) && [...option.slice(1)].every((letter) => allowed.has(`-${letter}`))) ||
    listsOption(tool?.stricter, option) ||
    (purpose !== 'tests' && listsOption(tool?.stricterUnlessTests, option));
  const added = typed.options.find((option) => !isAllowed(option));
  if (added) return `${quoteText(added.replace(/^(-\w)=/, '$1 '))} may make it check less`;

  if (operands.length === wanted.operands.length && startsWithWords(operands, wanted.operands))
    return undefined;
  const paths = operands.slice(countLeadingOperands(wanted));
  const isWider = paths.length === 0 && tool?.takesPaths && purpose === 'tests' && !!check.testPaths?.length;
  return isWider || coversTestFiles(typed, paths, check, place, checkout)
    ? undefined
    : 'it checks only a part of the project';
}

const hasSameVariables = (typed: Invocation, wanted: Invocation): boolean =>
  wanted.variables.every((one) => typed.variables.includes(one)) &&
  typed.variables.every((one) => wanted.variables.includes(one) || isHarmlessVariable(one));

/** A run of one of a check's own commands, whatever surrounds it. */
export interface CheckPart {
  typed: Invocation;
  wanted: Invocation;
  /** It is neither narrowed nor run in another folder. */
  isWhole: boolean;
}

export function findCheckParts(
  commands: readonly CheckCommand[],
  parsed: ParsedCommand,
  place: Place,
): CheckPart[] {
  const parts: CheckPart[] = [];
  for (const check of commands.map(compileCheck))
    for (const wanted of check.steps) {
      // The `rm -rf build` of a check may not be run by itself.
      if (check.steps.length > 1 && !wanted.command.fileOperations.every(({ redirect }) => redirect))
        continue;
      for (const typed of findRunsOf(parsed, wanted.program)) {
        const checkout = runsSameThing(typed, wanted) ? findCheckout(typed, wanted, place) : undefined;
        if (checkout !== undefined)
          parts.push({ typed, wanted, isWhole: !explainDifference(typed, wanted, check, place, checkout) });
      }
    }
  return parts;
}

const refuse = (why: string, exact = true): CheckMatch => ({ counts: false, exact, why });

function matchRun(parsed: ParsedCommand, typed: Invocation, check: CompiledCheck, place: Place): CheckMatch {
  const { steps, main = typed } = check;
  const checkout = findCheckout(typed, main, place);
  const difference = explainDifference(typed, main, check, place, checkout ?? place.root);
  if (difference) return refuse(difference, false);
  if (checkout === undefined) return refuse('it runs in another folder than the check does');
  if (!hasSameVariables(typed, main)) return refuse('it sets other variables than the check does');

  // The commands of a compound check must all be there, in a row and joined in the same way.
  const line = listInvocations(parsed);
  const working = line.filter((one) => !isPreparation(one));
  const start = working.indexOf(typed) - steps.indexOf(main);
  const own = working.slice(Math.max(0, start), start + steps.length);
  const last = own.at(-1) ?? typed;
  const isSameStep = (one: Invocation, wanted: Invocation): boolean =>
    runsSameThing(one, wanted) &&
    findCheckout(one, wanted, place) === checkout &&
    !explainDifference(one, wanted, check, place, checkout) &&
    hasSameVariables(one, wanted) &&
    (one === last
      ? one.command.position.endsWith(wanted.command.position)
      : one.command.position.at(-1) === wanted.command.position.at(-1));
  if (own.length !== steps.length || !own.every((one, at) => steps[at] && isSameStep(one, steps[at])))
    return refuse('the line does not hold exactly the commands of the check');

  const before = line.slice(0, line.indexOf(last)).filter((one) => !own.includes(one));
  const after = line.slice(line.indexOf(last) + 1);
  const nearby = findNearbyChanges(before, after);
  if (typeof nearby === 'string') return refuse(nearby);
  const { position } = last.command;
  const marks = position.slice(0, position.length - (steps.at(-1)?.command.position.length ?? 0));
  const source = findOutcomeSource(last, marks, before, after);
  return typeof source === 'string'
    ? refuse(source)
    : { counts: true, checkout, signature: check.signature, ...source, ...nearby };
}

/** More runs of one check on one line than this are not looked at. */
const MAX_CANDIDATES = 8;

/** How a command line relates to a check's command; undefined when it has nothing to do with it. */
export function matchCheckCommand(
  parsed: ParsedCommand,
  command: CheckCommand,
  place: Place,
): CheckMatch | undefined {
  if (parsed.problem) return undefined;
  const check = compileCheck(command);
  if (parsed.text === command.text) {
    const cwd = resolvePath('/', place.cwd);
    const checkout = [place.root, ...(place.worktrees ?? [])].find((root) => resolvePath('/', root) === cwd);
    if (checkout !== undefined)
      return { counts: true, checkout, signature: check.signature, status: 'own', summary: 'informs' };
  }
  const { main } = check;
  if (!main) return undefined;
  const matches = findRunsOf(parsed, main.program)
    .filter((typed) => runsSameThing(typed, main))
    .slice(-MAX_CANDIDATES)
    .map((typed) => matchRun(parsed, typed, check, place));
  return (
    matches.findLast((match) => match.counts) ??
    matches.find((match) => !match.counts && match.exact) ??
    matches[0]
  );
}

/** Whether the line is a compound check and no more. The check's own redirects belong to it; added ones do not. */
export function isExactlyCheck(parsed: ParsedCommand, command: CheckCommand, place: Place): boolean {
  const match = matchCheckCommand(parsed, command, place);
  if (!match?.counts || match.changes) return false;
  if (parsed.text === command.text) return true;
  const { steps, redirects } = compileCheck(command);
  const working = listInvocations(parsed).filter(
    (one) =>
      !isPreparation(one) &&
      !(one.command.piped && one.command.fileOperations.length + one.command.effects.length === 0),
  );
  const hasAddedEffects = working.some(({ wrappers, command: { effects } }) =>
    [...effects, ...wrappers.flatMap((wrapper) => wrapper.effects)].some(({ fromVariable }) => fromVariable),
  );
  const top = { ...place, root: match.checkout, cwd: match.checkout };
  const own = redirects.map((path) => resolveMarkedPath(top, path));
  return (
    working.length <= steps.length &&
    (!hasAddedEffects || steps.some(({ variables }) => variables.length > 0)) &&
    listRedirectTargets(parsed.commands).every((path) => own.includes(resolveMarkedPath(place, path)))
  );
}
