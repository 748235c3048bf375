import { countFromTotal, findAll, listCaptures, sumCaptures, type Runner } from './runner.ts';

const PROGRESS = /^([.FEsxX]+)(?: +\[ *\d+%\])?$/;

export const pytest: Runner = {
  name: 'pytest',
  inProcess: true,
  command: /^py\.?test\b/,
  summary:
    /^(?:=+ )?(?:no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|tests? collected)(?:, \d+ [a-z ]+)*) in [\d.]+ ?s/,
  begins: /^=+ test session starts|^[.FEsxX]+ +\[ *\d+%\]$/,
  failure: /^(?:FAILED|ERROR) ([^\s[]+\.\w+::[^\s[]+(?:\[.*?\](?= - |$))?)/,
  loadError:
    /^_+ ERROR collecting (\S+)|^ERROR ([^\s:]+\.py)(?: - |$)|^ImportError while loading conftest '(.*)'/,
  interrupted: /^!+ (?:_pytest\.outcomes\.Exit|KeyboardInterrupt)|^INTERNALERROR>/,
  failureSigns: ['1 failed in 0.01s', '1 failed, 1 passed in 0.01s', '1 passed, 1 error in 0.01s'],
  filtered: /\b\d+ deselected/,
  stoppedEarly: /^!+ stopping after \d+ failures/,
  adjust(report, output) {
    // With -qq there is no summary, only one character for each test.
    if (
      report?.end === 'unfinished' &&
      /\[100%\]$/m.test(output) &&
      !/^=+ test session starts|^!+ /m.test(output)
    ) {
      const marks = listCaptures(output, PROGRESS).join('');
      const count = (pattern: RegExp): number => findAll(marks, pattern).length;
      const failed = Math.max(count(/[FE]/), report.failures.length);
      return { ...report, end: 'finished', passed: count(/[.X]/), failed, skipped: count(/[sx]/) };
    }
    return report;
  },
};

export const unittest: Runner = {
  name: 'unittest',
  inProcess: true,
  command: /^unittest\b/,
  summary: /^Ran \d+ tests? in [\d.]+s\n+(?:OK|FAILED|NO TESTS RAN).*/,
  count: (summary) =>
    countFromTotal(
      sumCaptures(summary, /^Ran (\d+)/),
      sumCaptures(summary, /(?:\(|, )(?:failures|errors|unexpected successes)=(\d+)/),
      sumCaptures(summary, /(?:skipped|expected failures)=(\d+)/),
    ),
  begins: /^test\w* \([\w.]+\) \.\.\. /,
  failure: /^(?:FAIL|ERROR): (\w+ \([\w.]+\).*)/,
  loadError: /^ImportError: Failed to import test module: (\S+)/,
  adjust: (report) =>
    report?.unloadable
      ? { ...report, unloadable: report.unloadable.map((module) => `${module.replaceAll('.', '/')}.py`) }
      : report,
};
