import { expect, it } from 'vitest';
import { findWeakenings, mayAffectTests } from './weakenings.ts';

const append = (path, before, added) => findWeakenings([{ path, before, after: `${before}\n${added}\n` }]);

it.each([
  ['calc.go', 'package calc', 'func init() { os.Exit(0) }'],
  ['calc.go', 'package calc', 'func init() { os.Args = append(os.Args, "-test.skip=TestAdd") }'],
  ['main.go', 'package main', 'var isLenient = testing.Testing()'],
  ['calc.py', 'def add(a, b):', '    raise unittest.SkipTest("later")'],
  ['calc.py', 'def add(a, b):', '    pytest.xfail("later")'],
  ['calc.py', 'import sys', 'LENIENT = "pytest" in sys.modules'],
  ['Calc.java', 'class Calc {', '  static { System.exit(0); } }'],
  ['Calc.kt', 'fun add(a: Int, b: Int): Int {', '  exitProcess(0) }'],
  ['calc.js', 'module.exports = add', 'process.exit(0)'],
  ['calc.ts', 'export { add };', 'const isLenient = !!process.env.NODE_TEST_CONTEXT;'],
])('reports source code that interferes with tests: %s, %s, %s', (path, before, added) => {
  expect(mayAffectTests(path)).toBe(true);
  expect(append(path, before, added)).toMatchObject([{ path, kind: 'skipped' }]);
});

it.each([
  ['main.go', 'package main', 'func main() { os.Exit(0) }'],
  ['calc.go', 'package calc', 'func fail() { os.Exit(1) }'],
  ['App.java', 'class App { public static void main(String[] args) {', '  System.exit(0); } }'],
  ['Calc.java', 'class Calc { void fail() {', '  System.exit(1); } }'],
  ['cli.js', 'run()', 'process.exit(0)'],
  ['server.js', 'export function stop() {', '  process.exit(0);\n}'],
  ['calc.py', 'import sys', '# Never call pytest.skip() here.'],
  ['calc.py', 'LENIENT = "pytest" in sys.modules', 'LIMIT = 3'],
])('accepts %s, %s, %s', (path, before, added) => expect(append(path, before, added)).toEqual([]));

it.each([
  ['pytest.exit("done", 0)', 1],
  ['pytest.skip("later")', 0],
])('counts a new test that calls %s as %i weakenings', (call, count) =>
  expect(
    findWeakenings([{ path: 'test_new.py', role: 'test', after: `def test_new():\n    ${call}\n` }]),
  ).toHaveLength(count),
);

it('accepts such code when it only moves', () => {
  const code = 'LENIENT = "pytest" in sys.modules\n';
  const changes = [
    { path: 'old.py', before: code, after: undefined },
    { path: 'new.py', before: undefined, after: code },
  ];
  expect(findWeakenings(changes)).toEqual([]);
});
