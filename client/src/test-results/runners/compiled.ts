import { countFromTotal, findAll, listCaptures, NO_TESTS, sumCaptures, type Runner } from './runner.ts';

export const cargo: Runner = {
  name: 'cargo',
  command: /^cargo (?:\+\S+ )?test\b/,
  summary: /^test result: (?:ok|FAILED)\. \d+ passed.*/,
  addsUp: true,
  begins: /^running \d+ tests?$/,
  // A doctest's name ends with its line, which moves.
  failure: /^---- (.*?)(?: \(line \d+\))? stdout ----$|^test (.*?)(?: \(line \d+\))? \.\.\. FAILED$/,
  loadError: /^error(?:\[E\d+\])?: .*\n +--> (\S+\.rs):\d+|^error: could not compile `/,
  // A test binary that crashes prints no result.
  failureSigns: ['error: test failed, to rerun pass `--lib`', 'error: doctest failed', 'running 2 tests'],
  filtered: /; [1-9]\d* filtered out/,
  stoppedEarly: /^error: test failed, to rerun/,
  adjust(report, output) {
    if (!report) return undefined;
    // A test binary that exits in mid-run with status 0 prints no result, and Cargo goes on to the next.
    const isShort = findAll(output, this.begins).length > findAll(output, this.summary).length;
    // A compile error within a summary is a doctest's, and is counted there.
    const end = report.end === 'load_failed' && report.failures.length > 0 ? 'finished' : report.end;
    return { ...report, end: isShort ? 'unfinished' : end };
  },
};

export const go: Runner = {
  name: 'go',
  command: /^go test\b/,
  summary: /^(?:ok {2}|FAIL|\? {3})\t\S+[\t ].*/,
  count: (line) => ({
    ...NO_TESTS,
    passed: line.startsWith('ok') && !line.includes('[no tests to run]') ? 1 : 0,
    failed: line.startsWith('FAIL') ? 1 : 0,
  }),
  addsUp: true,
  begins: /^=== RUN /,
  failure: /^ *--- FAIL: (\S+)/,
  loadError: /^(\S+\.go):\d+:\d+: |^FAIL\t\S+ \[(?:build|setup) failed\]/,
  failureSigns: ['FAIL'],
  stoppedEarly: /^panic: /,
  adjust(report, output) {
    if (!report) return undefined;
    if (/^flag provided but not defined|^pattern \S+ directory prefix/m.test(output))
      return { ...report, ...NO_TESTS, end: 'not_run' };
    // Linters print errors in the compiler's form.
    const isBuilt = !/ \[(?:build|setup) failed\]$/m.test(output);
    if (isBuilt && findAll(output, this.summary).length === 0 && report.end === 'load_failed')
      return undefined;
    const end = isBuilt && report.end === 'load_failed' ? 'finished' : report.end;
    // The last line is a bare FAIL if any package failed, which shows through `tail`.
    const failed = report.failed || (/^FAIL$/m.test(output) ? 1 : 0);
    const count = (outcome: string): number => findAll(output, new RegExp(`^ *--- ${outcome}: `)).length;
    if (count('(?:PASS|SKIP)') === 0 && !/^=== RUN /m.test(output))
      return { ...report, end, failed, unit: 'packages' };
    return {
      ...report,
      end,
      passed: count('PASS'),
      failed: Math.max(failed, count('FAIL')),
      skipped: count('SKIP'),
    };
  },
};

export const maven: Runner = {
  name: 'maven',
  command: /^mvnw?\b/,
  summary: /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+(?:, Flakes: \d+)?$/,
  count: (summary) =>
    countFromTotal(
      sumCaptures(summary, /run: (\d+)/),
      sumCaptures(summary, /(?:Failures|Errors): (\d+)/),
      sumCaptures(summary, /Skipped: (\d+)/),
    ),
  addsUp: true,
  begins: /^(?:\[INFO\] )? T E S T S$/,
  failure: /^(?:\[ERROR\] )?(\S+) +(?:-- )?Time elapsed: .* <<< (?:FAILURE|ERROR)!/,
  loadError: /^\[ERROR\] (\S+\.(?:java|kt)): ?[[(]\d+/,
  noTests: /^\[INFO\] (?:No tests to run|Tests are skipped|--- (?:maven-)?surefire\S*:test )/,
  interrupted: /The forked VM terminated without properly saying goodbye/,
};

const GRADLE_TEST_TASK = /^> Task \S*:(?:test\w*UnitTest|test|[a-z]\w*Test)(?: ([A-Z-]+))?$/;

export const gradle: Runner = {
  name: 'gradle',
  command: /^gradlew?\b/,
  summary: /^\d+ tests? completed, \d+ failed.*/,
  count: (summary) =>
    countFromTotal(
      sumCaptures(summary, /(\d+) tests? completed/),
      sumCaptures(summary, /(\d+) failed/),
      sumCaptures(summary, /(\d+) skipped/),
    ),
  addsUp: true,
  failure: /^(\S+ > .*) FAILED$/,
  loadError: /^ *(\S+\.java):\d+: error: |^e: (?:file:\/\/)?(\S+\.kt)\b/,
  noTests: new RegExp(`${GRADLE_TEST_TASK.source}|No tests found for given includes`),
  adjust(report, output) {
    if (report?.end !== 'finished' || report.failed > 0) return report;
    if (/No tests found for given includes|did not discover any tests/.test(output)) return report;
    // Gradle gives no counts when tests pass, so the test tasks are counted.
    const outcomes = listCaptures(output, GRADLE_TEST_TASK);
    const passed = outcomes.filter((outcome) => /^(?:UP-TO-DATE|FROM-CACHE|)$/.test(outcome)).length;
    const isWhole = /^BUILD SUCCESSFUL in/m.test(output) && !outcomes.includes('FAILED');
    return { ...report, end: isWhole ? 'finished' : 'unfinished', passed, unit: 'packages' };
  },
};

export const dotnet: Runner = {
  name: 'dotnet',
  command: /^dotnet test\b/,
  summary:
    /^(?:Passed|Failed|Skipped)! +- Failed: .*|^Total tests: \d+(?:\n +(?:Passed|Failed|Skipped): \d+)+|^Test summary: total: .*|^ {2}total: \d+(?:\n {2}(?:failed|succeeded|skipped): \d+)+/,
  count: (summary) => ({
    passed: sumCaptures(summary, /(?:Passed|succeeded): +(\d+)/),
    failed: sumCaptures(summary, /[Ff]ailed: +(\d+)/),
    skipped: sumCaptures(summary, /[Ss]kipped: +(\d+)/),
  }),
  addsUp: true,
  begins: /^Test run for \S+\.dll/,
  failure: /^ {2}Failed (.*) \[[^\]]*\]$/,
  loadError: /^(\S+\.[cf]s)\(\d+,\d+\): error /,
  noTests: /^No test (?:is available in|matches the given testcase filter)/,
  interrupted: /^Test Run Aborted|^The active test run was aborted/,
};
