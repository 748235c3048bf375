import { resolvePath, type Place } from '../calls/paths.ts';
import { startsWith } from './entries.ts';
import { DEVICE, resolve } from './files.ts';
import { parseCommand } from './parse.ts';
import { FORM, allSteps, type ParsedCommand, type Step } from './step.ts';
import type { CheckCommand, CheckMatch } from './types.ts';
import { splitWords, quote, setOf } from './words.ts';

interface Check {
  /** Its commands, without those that only lead up to them. */
  steps: Step[];
  flags: string[][];
  /** The one that it is recognised by. */
  main: Step | undefined;
  /** The files that it writes by redirection. */
  redirects: string[];
}

const PREPARING = /^(?:(?:cd|pushd|pwd|echo)(?: |$)|set(?: -[eux]*o pipefail| -[eux]+)+$)/;
const LEADERS = setOf('cd pushd pwd echo set git');
const LEADING: readonly string[] = [FORM.then, FORM.and, FORM.substituted];
const FOLLOWED = 'another command follows it, so the exit status is not its own';
const LOST_STATUS: Record<string, string> = {
  [FORM.piped]: 'it is part of a pipe',
  [FORM.or]: '`||` hides its exit status',
  [FORM.background]: 'it runs in the background',
  [FORM.negated]: '`!` inverts its exit status',
  [FORM.substituted]: 'it runs inside a substitution',
  [FORM.nested]: 'it runs inside a condition, loop or function',
  [FORM.then]: FOLLOWED,
  [FORM.and]: FOLLOWED,
};

const checks = new WeakMap<CheckCommand, Check>();
const programs = new WeakMap<ParsedCommand, Map<string | undefined, Step[]>>();

/** Whether a step has no bearing on what the line proves. */
function isIncidental({ words, form, effects, inner, variables, written }: Step): boolean {
  if (effects.length + inner.length + variables.length > 0) return false;
  if (written === '') return true;
  if (form === '' || !LEADERS.has(words[0] ?? '')) return false;
  const line = words.join(' ');
  if (form.includes(FORM.substituted) && line === 'git rev-parse --show-toplevel') return true;
  return [...form].every((mark) => LEADING.includes(mark)) && PREPARING.test(line);
}

const redirectsOf = (steps: readonly Step[]): string[] =>
  allSteps(steps).flatMap(({ touches }) =>
    touches.flatMap(({ path, redirect }) => (redirect && !DEVICE.test(path) ? path : [])),
  );

function compiled(command: CheckCommand): Check {
  let check = checks.get(command);
  if (!check) {
    const all = parseCommand(command.text).steps;
    const steps = all.filter((step) => !isIncidental(step));
    const flags = command.flags.map(splitWords).filter((flag) => flag.length > 0);
    const main = steps.findLast((step) => step.effects.length > 0) ?? steps.at(-1);
    checks.set(command, (check = { steps, flags, main, redirects: redirectsOf(all) }));
  }
  return check;
}

/** Our own command is the same however it is launched. */
function wordsOf(step: Step): readonly string[] {
  const [inner] = step.inner;
  const launched =
    inner?.words[0] === 'statewright' &&
    /^(?:npx|pnpm|yarn|bunx|npm)$/.test(step.words[0] ?? '') &&
    step.inner.length === 1 &&
    step.effects.every(({ kind }) => kind === 'run');
  return launched ? inner.words : step.words;
}

/** Sorted by program once, since a line can hold many thousands of steps and a run dozens of checks. */
function stepsRunning(parsed: ParsedCommand, program: string | undefined): readonly Step[] {
  let sorted = programs.get(parsed);
  if (!sorted) {
    programs.set(parsed, (sorted = new Map<string | undefined, Step[]>()));
    for (const step of allSteps(parsed.steps)) {
      const [name] = wordsOf(step);
      const others = sorted.get(name);
      if (others) others.push(step);
      else if (name !== undefined) sorted.set(name, [step]);
    }
  }
  return sorted.get(program) ?? [];
}

/** Whether the words are the wanted ones, with nothing among them but the check's flags. */
function sameButFlags(
  words: readonly string[],
  wanted: readonly string[],
  flags: readonly string[][],
): boolean {
  if (words[0] !== wanted[0]) return false;
  const isLetter = (letter: string): boolean =>
    flags.some((flag) => flag.length === 1 && flag[0] === `-${letter}`);
  let matched = 0;
  for (let at = 0; at < words.length;) {
    const word = words[at] ?? '';
    if (word === wanted[matched]) {
      matched++;
      at++;
      continue;
    }
    const flag = flags.find((parts) => parts.every((part, offset) => part === words[at + offset]));
    if (!flag && !(/^-[a-z]+$/i.test(word) && [...word.slice(1)].every(isLetter))) return false;
    at += flag?.length ?? 1;
  }
  return matched === wanted.length;
}

const sameFolder = (step: Step, wanted: Step, place: Place): boolean =>
  resolve(place, step.cwd) === resolve({ ...place, cwd: place.root }, wanted.cwd);

const sameVariables = (step: Step, wanted: Step): boolean =>
  step.variables.length === wanted.variables.length && startsWith(step.variables, wanted.variables);

/** The steps that are one of a check's own commands, in its own folder, whatever surrounds them. */
export function partsOf(commands: readonly CheckCommand[], parsed: ParsedCommand, place: Place): Set<Step> {
  const parts = new Set<Step>();
  for (const { steps, flags } of commands.map(compiled))
    for (const wanted of steps) {
      // A check's `rm -rf build` is no licence to run that alone.
      if (steps.length > 1 && !wanted.touches.every(({ redirect }) => redirect)) continue;
      const words = wordsOf(wanted);
      for (const step of stepsRunning(parsed, words[0])) {
        const same = sameButFlags(wordsOf(step), words, flags) && step.input === wanted.input;
        if (same && sameFolder(step, wanted, place)) parts.add(step);
      }
    }
  return parts;
}

function flaw(step: Step, wanted: Step, parsed: ParsedCommand, place: Place): string {
  const lost = [...step.form].reverse().find((operator) => !wanted.form.includes(operator));
  if (lost) return LOST_STATUS[lost] ?? 'its exit status is lost';
  if (!sameFolder(step, wanted, place)) return 'it does not run from the project root';
  if (!sameVariables(step, wanted)) return 'it sets other variables than the check does';
  if (!parsed.steps.includes(step)) return 'it runs through another program';
  return 'the line does not hold exactly the commands of the check';
}

/** How a command line relates to a check's command; undefined when it has nothing to do with it. */
export function matchCheckCommand(
  parsed: ParsedCommand,
  command: CheckCommand,
  place: Place,
): CheckMatch | undefined {
  if (parsed.text === command.text && resolvePath('/', place.cwd) === resolvePath('/', place.root))
    return parsed.problem ? undefined : { counts: true };
  const { steps, flags, main } = compiled(command);
  if (!main || main.words.length === 0 || parsed.problem) return undefined;
  const wanted = wordsOf(main);
  const candidates = stepsRunning(parsed, wanted[0]);
  const exact = candidates.find((step) => sameButFlags(wordsOf(step), wanted, flags));
  if (!exact) {
    if (!candidates.some((step) => startsWith(wordsOf(step), wanted))) return undefined;
    const allowed = command.flags.length > 0 ? `only ${command.flags.join(', ')}` : 'nothing';
    return { counts: false, exact: false, why: `${allowed} may be added to ${quote(command.text)}` };
  }
  const line = parsed.steps.filter((step) => !isIncidental(step));
  const same = (step: Step, model: Step | undefined): boolean =>
    model !== undefined &&
    step.form === model.form &&
    step.input === model.input &&
    sameButFlags(wordsOf(step), wordsOf(model), flags) &&
    sameVariables(step, model) &&
    sameFolder(step, model, place);
  if (line.length === steps.length && line.every((step, at) => same(step, steps[at])))
    return { counts: true };
  return { counts: false, exact: true, why: flaw(exact, main, parsed, place) };
}

/** Whether the line is the check and no more. The check's own redirects belong to it; added ones do not. */
export function isWhole(parsed: ParsedCommand, command: CheckCommand, place: Place): boolean {
  if (!matchCheckCommand(parsed, command, place)?.counts) return false;
  const own = compiled(command).redirects.map((path) => resolve({ ...place, cwd: place.root }, path));
  return redirectsOf(parsed.steps).every((path) => own.includes(resolve(place, path)));
}
