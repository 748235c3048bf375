// What a command line says about how much of the runner's output can be seen. Whether the line counts as a check is
// the engine's to decide.

/** One run of tests in a command line. */
export interface TestCommand {
  /** Without variables, launchers and the program's folder, as in `pytest -q`. */
  program: string;
  /** The commands that its output is piped through. */
  filters: string[];
}

const LAUNCHER =
  /^(?:[({ ]+|\w+=\S* |(?:env|time|nice|npx|bunx|nyc|c8)(?: -\S+)* |timeout \S+ |(?:uv|poetry|pdm|pipenv|hatch) run |(?:bundle|pnpm|npm) exec |python[\d.]* (?:-[WX] ?\S+ |-[^m]\w* )*-m |[^\s=]*\/)+/;
const RUNS_TESTS =
  /^(?:py\.?test|unittest|jest|vitest|_?mocha|rspec|tox|nox|turbo|lerna|nx)\b|^(?:npm|pnpm|yarn|bun|deno|node|tsx|cargo|go|mvnw?|gradlew?|dotnet|make|just|rake)\b.*\b(?:t|tests?|check|verify|spec|jest|vitest|mocha)\b/;

export function findTestCommands(line: string): TestCommand[] {
  const bare = line
    .replace(/"[^"]*"|'[^']*'/g, '""')
    .replace(/\d?>&\d|\\\n/g, ' ')
    .replace(/[ \t]+/g, ' ');
  return bare.split(/&&|\|\||[;\n]/).flatMap((pipeline) => {
    const [first = '', ...filters] = pipeline.split(/\|&?/).map((stage) => stage.trim());
    const program = first.replace(LAUNCHER, '');
    return RUNS_TESTS.test(program) ? [{ program, filters }] : [];
  });
}

/** Hosts trim blank lines from the ends of an output, so it can be this much shorter than what `head` let through. */
const TRIMMED_LINES = 3;

/** What a filter may have dropped from an output that now has this many lines. */
export function findLoss(filter: string, lineCount: number): 'nothing' | 'start' | 'anything' {
  if (/^(?:cat$|tee\b)/.test(filter)) return 'nothing';
  const [, program, lines = '10'] = /^(head|tail)(?: (?:-n ?|--lines[= ]|-)(\d+))?[ )]*$/.exec(filter) ?? [];
  if (program && lineCount < Number(lines) - TRIMMED_LINES) return 'nothing';
  return /^tail\b/.test(filter) ? 'start' : 'anything';
}

/** Whether a command or script goes on to other suites after one fails, and does not repeat the failure at its end. */
export const hidesEarlyFailures = (script: string): boolean =>
  /--workspaces?\b|\s-ws?\b|\bworkspaces foreach\b|\bbun .*--filter|\bdotnet test\b|;|\|\||\bmake .*-\w*i\b/.test(
    script,
  );
