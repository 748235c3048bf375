// What the rest of a line means for a check in it: whether it could sway the check, and where the outcome can be read.
import { DEVICE } from '../file-effects.ts';
import type { SimpleCommand } from '../model.ts';
import { POSITION, flattenCommands, getRole, isOpaque, quoteCommand } from '../simple-command.ts';
import type { OutcomeSource } from '../types.ts';
import { ANY_NAMES, START_FOLDER, isToolPath, joinPath, toWordSet } from '../words.ts';
import type { Invocation } from './invocations.ts';
import { isActivation, isCheckCommand, normalizeCommand } from './normalize.ts';

const HARMLESS_VARIABLE = new RegExp(
  `^(?:${[
    '(?:CI|NO_COLOR|FORCE_COLOR|TERM|COLUMNS|LANG|LC_ALL|TMPDIR|DEBUG|PYTHONUNBUFFERED|PYTHONDONTWRITEBYTECODE)=.*',
    '(?:RUST_BACKTRACE|RUST_LOG|CARGO_TERM_COLOR|CARGO_TARGET_DIR|GOCACHE|GOTOOLCHAIN|UV_CACHE_DIR|NODE_NO_WARNINGS)=.*',
    String.raw`NODE_ENV=test|NODE_OPTIONS=--max-old-space-size=\d+`,
    String.raw`PYTHONPATH=(?:(?:[.${START_FOLDER}]|(?:[.${START_FOLDER}]/)?(?:src|lib))(?::|$))+\ufdd0?`,
    // By custom, a name in lower case is the shell's own and no program reads it.
    '(?!npm_)[a-z_]+=.*',
  ].join('|')})$`,
  's',
);

/** Whether setting this cannot change which tests run, or which code they test. */
export function isHarmlessVariable(assignment: string): boolean {
  if (!assignment.startsWith('PATH=')) return HARMLESS_VARIABLE.test(assignment);
  const folders = assignment.slice('PATH='.length).split(':');
  return folders.every((folder) =>
    folder.length === 1 && folder !== '.' ? true : isToolPath(`${folder}/x`),
  );
}

const QUIET_BUILTINS = toWordSet('cd pushd popd pwd echo printf true : sleep clear test [');
const NEVER_FAILS = toWordSet('cd pushd popd pwd echo printf true : set export');
const SAFE_SET = /^set(?: -[eux]*o pipefail| [-+][eux]+)+$/;

/** Whether it leaves the files, the shell and the line's exit status to the check. */
function isHarmless({ command, variables, purpose }: Invocation): boolean {
  const { words, written, effects, inner, position, fileOperations } = command;
  const [name = '', ...rest] = words;
  if (fileOperations.some(({ redirect }) => !redirect) && name !== 'tee') return false;
  if (purpose || isActivation(command) || isCheckCommand(command))
    return flattenCommands([command]).every((one) => one.effects.every(({ kind }) => kind === 'run'));
  if (inner.length > 0 || effects.some(({ kind }) => kind !== 'record' && kind !== 'ref')) return false;
  if (words.length === 0) return !written.endsWith('()') && variables.every(isHarmlessVariable);
  if (getRole(command) !== 'shell' || QUIET_BUILTINS.has(name)) return true;
  if (name === 'export') return rest.every(isHarmlessVariable);
  if (name === 'exit') return position.endsWith(POSITION.or) && /^[1-9]$/.test(rest[0] ?? '');
  return SAFE_SET.test(words.join(' '));
}

const WORKS_ON_FILES = /^(?:rm|mv|mkdir|touch|cat|git|go|gofmt|goimports|npm|python[\d.]*|node|ruby)$/;

/** Whether all that it can change is files, which the working tree shows, and it ends before the next command starts. */
function onlyChangesFiles({ program, purpose, command }: Invocation): boolean {
  const isPlain = flattenCommands([command]).every((one) => !isOpaque(one));
  return (
    (purpose === 'checks' || WORKS_ON_FILES.test(program)) && isPlain && /^[;&|]*$/.test(command.position)
  );
}

/**
 * On which side of a check the line's other commands may change files, or why they keep it from counting. With changes
 * on both sides, as in `git stash && pytest && git stash pop`, no fingerprint is of the files that were tested.
 */
export function findNearbyChanges(
  before: readonly Invocation[],
  after: readonly Invocation[],
): Pick<OutcomeSource, 'changes'> | string {
  const [earlier = [], later = []] = [before, after].map((side) => side.filter((one) => !isHarmless(one)));
  const found = [...earlier, ...later].find((one) => !onlyChangesFiles(one)) ?? (later[0] && earlier[0]);
  if (found) return `${quoteCommand(found.command)} on the same line could change what it tests`;
  if (earlier.length > 0) return { changes: 'before' };
  return later.length > 0 ? { changes: 'after' } : {};
}

const UNUSABLE_POSITIONS: Record<string, string> = {
  [POSITION.background]: 'it runs in the background',
  [POSITION.negated]: '`!` inverts its exit status',
  [POSITION.substituted]: 'it runs inside a substitution',
  [POSITION.nested]: 'it runs inside a condition, loop or function',
  [POSITION.configured]: 'it runs through another program',
};

/** Programs whose output does not look like a test runner's. */
const PRINTS_NO_SUMMARY = toWordSet('git ls wc which date find du gofmt goimports rm mv mkdir touch');
const LOOKS_LIKE_SUMMARY = /\d (?:pass|test|example)|pass(?:ed)?:? +\d|^ok\s|test result/im;

const listWrittenFiles = ({ command, wrappers }: Invocation): string[] =>
  [...wrappers, command].flatMap(({ fileOperations }) =>
    fileOperations.flatMap(({ path }) => (DEVICE.test(path) ? [] : path)),
  );

/**
 * Whether another command leaves the check's summary in the output, and adds none of its own. What `head` and `grep`
 * dropped is for the reader of summaries to tell, and it looks only at the check's own pipeline.
 */
function keepsSummary(other: Invocation, check: Invocation, ownFilters: readonly Invocation[]): boolean {
  const { program, operands, command } = other;
  const files = operands.filter((word) => !/^\+?\d+$/.test(word));
  if (ownFilters.includes(other) && /^(?:head|e?grep)$/.test(program)) return true;
  if (command.piped && /^(?:head|e?grep|wc|sort)$/.test(program) && !ownFilters.includes(other))
    return files.length <= Number(program.endsWith('grep')) && listWrittenFiles(check).length === 0;
  if (command.piped)
    return program === 'tee' || ((program === 'tail' || program === 'cat') && files.length === 0);
  if (program === 'cat' && command.input !== undefined)
    return listWrittenFiles(other).length > 0 && listWrittenFiles(check).length === 0;
  if (program === 'cat' || (program === 'tail' && check.tool?.endsWithSummary))
    return files.length === 1 && listWrittenFiles(check).includes(joinPath(command.cwd, files[0] ?? ''));
  if (program === 'echo' || program === 'printf') return !LOOKS_LIKE_SUMMARY.test(operands.join(' '));
  const isQuiet = command.words.length === 0 || getRole(command) === 'shell' || command.effects.length > 0;
  return isQuiet || PRINTS_NO_SUMMARY.has(program) || other.options.includes('--version');
}

/** In a script such as `jest && tsc`, a step can fail after the summary. In `a; b`, one can fail unseen before it. */
function mayFailAfterSummary({ task }: SimpleCommand): boolean {
  const steps = task?.commands.filter(({ effects, inner }) => effects.length + inner.length > 0) ?? [];
  const runsTests = (step: SimpleCommand): boolean =>
    flattenCommands([step]).some((one) => normalizeCommand(one).purpose === 'tests');
  // With several packages, their scripts follow each other here. The last step of each has no position.
  return steps.some((step, at) => {
    if (step.position !== '') return step.position !== POSITION.and;
    return mayFailAfterSummary(step) || (steps[at - 1]?.position === POSITION.and && !runsTests(step));
  });
}

/**
 * `npm test --workspaces` goes on after a package fails, so `tail` can cut the failure off. The reader of summaries
 * allows for that, but only sees through the simplest wrappers.
 */
function mayHideEarlyFailure({ command, wrappers }: Invocation): boolean {
  const isWrapped = wrappers.some(({ canonical }) => !/^(?:env|time|nice|timeout)$/.test(canonical[0] ?? ''));
  const steps = [command, ...(command.task?.commands ?? [])];
  return (
    isWrapped && steps.some(({ words }) => words.some((word) => /^(?:--workspaces|-ws|foreach)$/.test(word)))
  );
}

const isRedirected = ({ command, wrappers }: Invocation): boolean =>
  [...wrappers, command].some(({ fileOperations }) => fileOperations.length > 0);

/** The commands that a check's output is piped through. */
function listOwnFilters(after: readonly Invocation[]): readonly Invocation[] {
  const end = after.findIndex(({ command }) => !command.piped);
  return end < 0 ? after : after.slice(0, end);
}

/**
 * As in `pytest tests/test_a.py && pytest | tail`. For these runners the reader of summaries can tell whether each run
 * came to its end.
 */
function followsOwnRunner(
  check: Invocation,
  before: readonly Invocation[],
  after: readonly Invocation[],
): boolean {
  const { tool, program, wrappers, command } = check;
  const ownFilters = listOwnFilters(after);
  const sinceFirstRun = before.slice(before.findIndex(({ purpose }) => purpose === 'tests'));
  return (
    (!!tool?.endsWithSummary || (/^(?:go|npm)$/.test(program) && wrappers.length === 0)) &&
    ownFilters.length > 0 &&
    !isRedirected(check) &&
    !command.position.includes(POSITION.or) &&
    sinceFirstRun.every((other) =>
      other.purpose === 'tests'
        ? other.program === program
        : other.command.piped || NEVER_FAILS.has(other.program),
    ) &&
    after.every((other) => other.purpose !== 'tests' && isHarmless(other)) &&
    [...before, ...after].every((other) => keepsSummary(other, check, ownFilters))
  );
}

function findSummarySource(
  check: Invocation,
  before: readonly Invocation[],
  after: readonly Invocation[],
): OutcomeSource['summary'] {
  const others = [...before, ...after];
  const ownFilters = listOwnFilters(after);
  const hasOtherTests = others.some(({ purpose }) => purpose === 'tests');
  if (check.purpose === 'checks' && hasOtherTests) return 'none';
  if (hasOtherTests) return 'mixed';
  // A script could print anything, so the check's own output must come after it.
  const hasLastWord = (isRedirected(check) ? others : after).every(
    (other) => isHarmless(other) || PRINTS_NO_SUMMARY.has(other.program),
  );
  const isWhole =
    hasLastWord &&
    others.every((other) => keepsSummary(other, check, ownFilters)) &&
    !mayFailAfterSummary(check.command);
  // `go test` prints a line for each package and nothing at the end, so a run that was stopped looks like a whole one.
  const mayStopUnseen =
    check.program === 'go' && check.wrappers.some(({ canonical }) => canonical[0]?.endsWith('timeout'));
  return isWhole && !mayStopUnseen && !mayHideEarlyFailure(check) && check.purpose !== 'checks'
    ? 'decides'
    : 'informs';
}

/** Whether the last exit status that the line prints is this check's, as in `pytest; echo $?`. */
function printsStatus(marks: string, after: readonly Invocation[]): boolean {
  const [echo, ...more] = after.filter(({ command }) => !command.piped);
  const status = marks.includes(POSITION.piped) ? /\$\{PIPESTATUS\[0\]\}/ : /\$\?/;
  return (
    more.every((other) => isHarmless(other) && !other.command.written.includes('$')) &&
    echo?.program === 'echo' &&
    /^[;&]?$/.test(echo.command.position) &&
    !isRedirected(echo) &&
    /^;&?\|?$/.test(marks) &&
    status.test(echo.command.written) &&
    echo.command.words.join(' ').replace(/[^\ufdd0-\ufdd2]/g, '').length === ANY_NAMES.length
  );
}

/**
 * Where the outcome of a check can be read, or why it cannot. `marks` are its position in the line, without those that
 * the check's own text gives it.
 */
export function findOutcomeSource(
  check: Invocation,
  marks: string,
  before: readonly Invocation[],
  after: readonly Invocation[],
): OutcomeSource | string {
  const unusable = [...marks].map((mark) => UNUSABLE_POSITIONS[mark]).find(Boolean);
  if (unusable) return unusable;
  const summary = findSummarySource(check, before, after);
  const hasPipefail = before.some(
    ({ program, operands, command }) =>
      program === 'set' && operands.includes('pipefail') && command.position.length === 1,
  );
  const losing = [...marks].filter(
    (mark) => mark !== POSITION.and && !(hasPipefail && mark === POSITION.piped),
  );
  if (losing.length === 0) {
    const chained = [...before.filter(({ command }) => command.position.endsWith(POSITION.and)), ...after];
    const mayFail = chained.some(
      ({ program, command }) => command.words.length > 0 && !NEVER_FAILS.has(program),
    );
    return { status: mayFail ? 'shared' : 'own', summary };
  }
  if (printsStatus(marks, after)) return { status: 'printed', summary };
  if (summary === 'decides' || (summary === 'mixed' && followsOwnRunner(check, before, after)))
    return { status: 'lost', summary };
  if (losing.includes(POSITION.piped))
    return 'the pipe hides its exit status, and its output does not settle the result';
  return losing.includes(POSITION.or)
    ? '`||` hides its exit status'
    : 'another command follows it, so the exit status is not its own';
}
