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

/** The pipelines of a line. Quoted text is kept in the filters and left out of the program. */
export function listPipelines(line: string): TestCommand[] {
  const quoted: string[] = [];
  const bare = line
    .replace(/"[^"]*"|'[^']*'/g, (text) => `"${quoted.push(text) - 1}"`)
    .replace(/\d?>&\d|\\\n/g, ' ')
    .replace(/[ \t]+/g, ' ');
  return bare.split(/&&|\|\||[;\n]/).map((pipeline) => {
    const [first = '', ...filters] = pipeline.split(/\|&?/).map((stage) => stage.trim());
    return {
      program: first.replace(/"\d+"/g, '""').replace(LAUNCHER, ''),
      filters: filters.map((filter) =>
        filter.replace(/"(\d+)"/g, (_, at: string) => quoted[Number(at)] ?? ''),
      ),
    };
  });
}

export const runsTests = ({ program }: TestCommand): boolean => RUNS_TESTS.test(program);

/** Whether a command or script goes on to other suites after one fails, and does not repeat the failure at its end. */
export const hidesEarlyFailures = (script: string): boolean =>
  /--workspaces?\b|\s-ws?\b|\bworkspaces foreach\b|\bbun .*--filter|\bdotnet test\b|;|\|\||\bmake .*-\w*i\b/.test(
    script,
  );
