// Which files are tests, by the customs of each language. A repository can change this for what its tree reports.

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|__tests__|e2e|testdata|test[-_]data|fixtures|__fixtures__|__snapshots__|snapshots|testFixtures|spec\/support|[^/]*\.\w*Tests?|src\/\w+Test)\//;
const TEST_NAME =
  /(?:^|\/)(?:test_[^/]*\.(?:py|rb)|tests?\.(?:py|rs|[cm]?[jt]s)|test-[^/]*\.[cm]?[jt]s|spec_helper\.rb|rails_helper\.rb)$|_tests?\.(?:py|go|rs|rb|exs|dart|cc|cpp)$|[._-](?:test|spec)\.[cm]?[jt]sx?$|_spec\.rb$|Tests?\.(?:java|kt|cs|php|swift)$|\.(?:snap|snapshot|ambr|golden)$/;
const IN_SPEC_FOLDER = /(?:^|\/)spec\/.*\.(?:rb|[cm]?[jt]s)$/;
const NEVER_A_TEST =
  /(?:^|\/)(?:node_modules|\.venv|__pycache__|\.pytest_cache|src\/main)\/|(?:^|\/)(?:README[^/]*|\.gitignore|\.gitkeep)$/;

export const isTestFile = (path: string): boolean =>
  [TEST_FOLDER, TEST_NAME, IN_SPEC_FOLDER].some((pattern) => pattern.test(path)) && !NEVER_A_TEST.test(path);
