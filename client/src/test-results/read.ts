import { MAX_FAILURE_NAMES, type TestReport } from '@statewright/engine/tree-facts';
import { hidesEarlyFailures, listPipelines, runsTests, type TestCommand } from './command.ts';
import { keepsLine, listLosses } from './filters.ts';
import { cleanLines, isCutByHost, splitByPackage } from './output.ts';
import { cargo, dotnet, go, gradle, maven } from './runners/compiled.ts';
import { bun, deno, jest, mocha, node, vitest } from './runners/javascript.ts';
import { pytest, unittest } from './runners/python.ts';
import { rspec } from './runners/ruby.ts';
import { addCounts, countWords, createReport, findAll, listCaptures, type Runner } from './runners/runner.ts';

const RUNNERS = [
  pytest,
  unittest,
  node,
  vitest,
  jest,
  mocha,
  bun,
  deno,
  cargo,
  go,
  maven,
  gradle,
  dotnet,
  rspec,
];

/** From the worst to the best. Several reports together end as the worst of them does. */
const ENDS: TestReport['end'][] = ['not_run', 'unfinished', 'load_failed', 'finished'];
const MAX_NAME_LENGTH = 200;

const COULD_NOT_START = new RegExp(
  [
    String.raw`^ERROR: (?:usage:|file or directory not found)|: error: unrecognized arguments|: No module named (?:pytest|unittest)$`,
    String.raw`^node: bad option|^Could not find '|^CACError: |^● (?:Unrecognized CLI|Validation Error)|^Error: Could not find a config file`,
    String.raw`^error: (?:unexpected argument|could not find .Cargo\.toml|failed to parse manifest|Script not found)|^invalid option: `,
    String.raw`^go: (?:go\.mod file not found|cannot find main module|warning: .* matched no packages)|^no Go files in |^Could not locate Gemfile`,
    String.raw`^Unable to parse command line options|there is no POM in this directory|^(?:> )?Unknown command-line option|does not contain a Gradle build|^Task '.*' not found in|^MSBUILD : error MSB10`,
    String.raw`^npm (?:error|ERR!) (?:Missing script|enoent)|ERR_PNPM_NO_|^error (?:Couldn't find a package\.json|Command ".*" not found)|^note: a package\.json script`,
    String.raw`^Error: no test specified|^make\S*: \*\*\* No (?:rule to make target|targets)|^\S*sh: .*: (?:command )?not found$`,
  ].join('|'),
  'm',
);

/** A wrapper's word that something failed. Behind a pipe, it stands in for the exit status. */
const WRAPPER_FAILED =
  /^npm (?:error|ERR!) |^ ?(?:ELIFECYCLE|ERR_PNPM_)|^error Command failed|^error: script ".*" exited|^make\S*: \*\*\* |^\[INFO\] BUILD FAILURE|^\[ERROR\] Failed to execute goal|^BUILD FAILED|^error: (?:(?:doc)?test failed|\d+ targets? failed)|^ ?ERROR +run failed/m;

const listDistinct = (names: string[]): string[] =>
  [
    ...new Set(names.filter(Boolean).map((name) => name.replace(/\s+/g, ' ').slice(0, MAX_NAME_LENGTH))),
  ].slice(0, MAX_FAILURE_NAMES);

/** `program` is the command, if it started this runner itself and nothing else. */
function readRunner(runner: Runner, output: string, program = ''): TestReport | undefined {
  const has = (pattern: RegExp | undefined): boolean =>
    pattern !== undefined && new RegExp(pattern, 'm').test(output);
  const summaries = findAll(output, runner.summary);
  const findLast = (pattern: RegExp | undefined): number => findAll(output, pattern).at(-1)?.index ?? -1;
  const lastStart = findLast(runner.begins);
  const hasEnded = Math.max(summaries.at(-1)?.index ?? -1, findLast(runner.noTests)) > lastStart;
  const hasLoadError = has(runner.loadError);
  if (!hasEnded && lastStart < 0 && !hasLoadError && !has(runner.interrupted))
    return runner.adjust?.(undefined, output, program);

  // A single run has one summary, so any other was printed by a test. A failure is believed before a pass.
  const all = summaries.map(([summary]) => (runner.count ?? countWords)(summary));
  const failing = all.filter(({ failed }) => failed > 0);
  const counts = program && !runner.addsUp ? (failing.length > 0 ? failing : all).slice(-1) : all;
  const isWhole = (hasEnded || hasLoadError) && !has(runner.interrupted);
  const unloadable = listDistinct(listCaptures(output, runner.loadError));
  const report: TestReport = {
    ...createReport(
      runner.name,
      !isWhole ? 'unfinished' : hasLoadError ? 'load_failed' : 'finished',
      addCounts(counts),
    ),
    failures: listDistinct(listCaptures(output, runner.failure)),
    ...(unloadable.length > 0 && { unloadable }),
    ...(has(runner.filtered) && { filtered: true }),
    ...(has(runner.stoppedEarly) && { stoppedEarly: true }),
  };
  return runner.adjust ? runner.adjust(report, output, program) : report;
}

function combineReports(reports: TestReport[]): TestReport | undefined {
  const end = ENDS.find((candidate) => reports.some((report) => report.end === candidate));
  if (!end) return undefined;
  const runners = [...new Set(reports.map(({ runner }) => runner))].sort().join(' and ');
  const unloadable = listDistinct(reports.flatMap((report) => report.unloadable ?? []));
  return {
    ...reports.reduce((all, report) => ({ ...all, ...report })),
    ...createReport(runners, end, addCounts(reports)),
    failures: listDistinct(reports.flatMap(({ failures }) => failures)),
    ...(unloadable.length > 0 && { unloadable }),
  };
}

function readSummaries(
  lines: string[],
  commands: TestCommand[],
  isRedirected: boolean,
): TestReport | undefined {
  const program = commands.length === 1 ? commands[0]?.program : undefined;
  const direct = RUNNERS.find(({ command }) => command.test(program ?? ''));
  if (direct) {
    const output = lines.join('\n');
    // A process that exits in mid-run may leave nothing, or only its progress marks.
    const isSilent = direct.inProcess && !isRedirected && /^(?:\(no output\))?$/.test(output.trim());
    const isCutShort = isSilent || /^[.FEsxX*]+$/.test(output.trim());
    return isCutShort ? createReport(direct.name, 'unfinished') : readRunner(direct, output, program);
  }
  const reports = [...splitByPackage(lines)].flatMap(([name, output]) =>
    RUNNERS.flatMap((runner) => readRunner(runner, output) ?? []).map((report) => ({
      ...report,
      failures: report.failures.map((failure) => `${name} ${failure}`.trim()),
    })),
  );
  return combineReports(reports);
}

/** Adds up the lines with counts that `grep` has left of the summaries. */
function readCountLines(output: string): TestReport | undefined {
  const reports = RUNNERS.flatMap((runner) => {
    const counts = findAll(output, runner.countLine).map(([line]) => (runner.count ?? countWords)(line));
    const failures = listDistinct(listCaptures(output, runner.failure));
    return counts.length > 0 ? { ...createReport(runner.name, 'finished', addCounts(counts)), failures } : [];
  });
  return combineReports(reports);
}

/** Whether the command starts a runner itself, and its filters would have shown any failure of that runner. */
function wouldShowFailure({ program, filters }: TestCommand): boolean {
  const signs = RUNNERS.find(({ command }) => command.test(program))?.failureSigns;
  return !!signs?.every((line) => keepsLine(filters, line));
}

/** In `pytest a && pytest | tail`, the summary of the first run must not stand in for that of the second. */
function showsEachRun(output: string, commands: TestCommand[]): boolean {
  const runner = RUNNERS.find(({ command }) => commands.every(({ program }) => command.test(program)));
  const summaries = findAll(output, runner?.summary).map(([summary]) => summary);
  if (!runner?.addsUp) return summaries.length >= commands.length;
  // Go has no line for a whole run, but a run of everything names the packages of a narrower one again.
  const names = summaries.flatMap((summary) => summary.split('\t')[1] ?? []);
  return names.some((name) => names.lastIndexOf(name) > names.indexOf(name)) && commands.length === 2;
}

/**
 * Reads what test runners said in a command's output. Returns undefined if no runner that is known spoke, and then the
 * exit status has to decide.
 *
 * `readScripts` gives the text of the package's test scripts, and `hasNpmSucceeded` what npm logged of its own exit
 * status. They are asked only when a part of the output is missing.
 */
export function readTestReport(
  output: string,
  command: string,
  readScripts: () => string = () => '',
  hasNpmSucceeded: () => boolean = () => false,
): TestReport | undefined {
  const lines = cleanLines(output);
  const text = lines.join('\n');
  const pipelines = listPipelines(command);
  const commands = pipelines.filter(runsTests);
  const programs = commands.map(({ program }) => program).join(' && ');
  // Where the tests cannot be told from the other commands, any filter may be theirs.
  const losses = (commands.length > 0 ? commands : pipelines).flatMap(({ filters }) =>
    listLosses(filters, text.trim().split('\n').length),
  );
  const isRedirected = />(?!&)/.test(command);
  // As in `npm test > log; echo $?; tail log`.
  const showsExcerpt = (names: string): boolean =>
    isRedirected && pipelines.some(({ program }) => new RegExp(`^(?:${names}) `).test(program));
  const isGrepped = losses.includes('lines');
  const isNpm = commands.length > 0 && commands.every(({ program }) => program.startsWith('npm '));
  const report =
    ((isGrepped || showsExcerpt('e?grep')) && isNpm ? readCountLines(text) : undefined) ??
    readSummaries(lines, commands, isRedirected);
  if (!report) {
    const couldNotStart = commands.length > 0 && COULD_NOT_START.test(text);
    return couldNotStart ? createReport(programs.replace(/ .*/, ''), 'not_run') : undefined;
  }
  // A compiler or linter can print the same errors as a runner.
  if (commands.length === 0 && report.end !== 'finished' && report.passed + report.failed === 0)
    return undefined;

  const isCut = isCutByHost(text);
  // The host cut the summary out, which says nothing against the run.
  if (isCut && report.end === 'unfinished') return undefined;

  const hasOneSummary = RUNNERS.some(
    (runner) => !runner.addsUp && commands.length === 1 && runner.command.test(programs),
  );
  const isPartial =
    !hasOneSummary && (isCut || isGrepped || losses.includes('start') || showsExcerpt('e?grep|tail|head'));
  const isPiped = commands.some(({ filters }) => filters.length > 0);
  const mayHideFailure = (): boolean => {
    if (isPiped && commands.length > 1 && !showsEachRun(text, commands)) return true;
    if (isGrepped) return commands.length === 0 || !commands.every(wouldShowFailure);
    // One `-w` picks one package, so only that package's scripts can hide a failure.
    const typed = programs.replace(/\s(?:-w|--workspace)[ =]\S+/, '');
    const scripts = (): string => (/^(?:npm|pnpm|yarn|bun)\b/.test(programs) ? readScripts() : '');
    return isPartial && isPiped && hidesEarlyFailures(`${typed} ${scripts()}`);
  };
  // A script such as `a; b` or `a || true` ends with status 0 after a failure.
  const isClearedByNpm = (): boolean => isNpm && !/;|\|\|/.test(readScripts()) && hasNpmSucceeded();
  const isInDoubt = (): boolean =>
    (isPiped && WRAPPER_FAILED.test(text)) ||
    (isPartial && report.passed === 0) ||
    (mayHideFailure() && !isClearedByNpm());
  const isUnproven = losses.includes('anything') || (report.failed === 0 && isInDoubt());
  const stopsEarly = report.failed > 0 && /\s(?:--bail|--fail-?fast|-failfast|-[bf]\b)/.test(programs);
  return {
    ...report,
    ...(report.end === 'finished' && isUnproven && { end: 'unfinished' }),
    ...(isPartial && { partial: true }),
    ...(stopsEarly && { stoppedEarly: true }),
  };
}
