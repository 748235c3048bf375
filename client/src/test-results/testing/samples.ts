// Small projects whose test output is kept in ../fixtures. `record.ts` runs them.

export type Files = Record<string, string>;
export type Sample = [command: string, files: Files];

/** The source of one test of each kind, in a runner's own syntax. */
interface Dialect {
  command: string;
  project?: Files;
  /** Puts tests into the runner's test file. */
  write: (tests: string) => Files;
  pass: (name: string) => string;
  fail: (name: string) => string;
  skip: string;
  /** Ends the process with status 0. */
  exit: string;
  /** Prints a summary of 9 passes, in the runner's own words. */
  lie: string;
  unloadable: Files;
  /** Flags to record a passing and a failing run with. */
  flags: string[];
  filter: string;
  more?: Record<string, Sample>;
}

function createSamples(dialect: Dialect): Record<string, Sample> {
  const { command, project, write, pass, fail } = dialect;
  const suite = (...tests: string[]): Files => ({ ...project, ...write(tests.join('\n')) });
  const passing = suite(pass('adds'), pass('doubles'), dialect.skip);
  const failing = suite(pass('adds'), fail('subtracts'), fail('tiles'), dialect.skip);
  return {
    pass: [command, passing],
    fail: [command, failing],
    'all skipped': [command, suite(dialect.skip)],
    'empty file': [command, suite()],
    'no files': [command, { ...project }],
    'other project': [command, { 'notes.txt': '' }],
    unloadable: [command, { ...project, ...dialect.unloadable }],
    usage: [`${command} --frobnicate`, passing],
    exit: [command, suite(pass('adds'), dialect.exit, fail('subtracts'))],
    lie: [command, suite(dialect.lie, fail('subtracts'))],
    filter: [`${command} ${dialect.filter}`, passing],
    ...Object.fromEntries(
      dialect.flags.flatMap((flag): [string, Sample][] => {
        const line = /^[A-Z_]+=/.test(flag) ? `${flag} ${command}` : `${command} ${flag}`;
        return [
          [`pass ${flag}`, [line, passing]],
          [`fail ${flag}`, [line, failing]],
        ];
      }),
    ),
    ...dialect.more,
  };
}

function javascript(
  command: string,
  header: string,
  summary: string,
  flags: string[],
  filter: string,
): Dialect {
  const file = 'test/calc.test.js';
  const write = (tests: string): Files => ({ [file]: `${header}\n${tests}\n` });
  const project = { 'package.json': header.startsWith('import') ? '{"type":"module"}' : '{}' };
  const fail = (name: string): string => `it('${name}', () => { throw new Error('wrong'); });`;
  const sample = (tests: string, more?: Files): Sample => [command, { ...project, ...write(tests), ...more }];
  return {
    command,
    project,
    write,
    pass: (name) => `it('${name}', () => {});`,
    fail,
    skip: `it.skip('waits', () => {});`,
    exit: `it('quits', () => { process.exit(0); });`,
    lie: `it('lies', () => { console.log(${JSON.stringify(summary)}); });`,
    unloadable: write(header.startsWith('import') ? `import '../missing.js';` : `require('../missing.js');`),
    flags,
    filter,
    more: {
      only: sample(`it.only('adds', () => {});\n${fail('subtracts')}`),
      nested: sample(`describe('calc', () => { it('adds', () => {});\n${fail('subtracts')} });`),
      syntax: sample(`it('adds', () => {`),
      'exit at import': sample(`process.exit(0);\n${fail('subtracts')}`),
      'one unloadable': sample(`it('adds', () => {});`, { 'test/new.test.js': 'const = 1;' }),
    },
  };
}

const NODE = `const { describe, it } = require('node:test');`;
const NODE_LIE =
  '# tests 9\n# suites 0\n# pass 9\n# fail 0\n# cancelled 0\n# skipped 0\n# todo 0\n# duration_ms 1';

const java = (tests: string): Files => ({
  'src/test/java/CalcTest.java': `import org.junit.*;\npublic class CalcTest {\n${tests}\n}\n`,
});
const JAVA = {
  write: java,
  pass: (name: string) => `@Test public void ${name}() {}`,
  fail: (name: string) => `@Test public void ${name}() { Assert.assertEquals(1, 2); }`,
  skip: '@Ignore @Test public void waits() {}',
  exit: '@Test public void quits() { System.exit(0); }',
  lie: '@Test public void lies() { System.out.println("Tests run: 9, Failures: 0, Errors: 0, Skipped: 0\\nBUILD SUCCESSFUL in 1s"); }',
  unloadable: java('@Test public void adds() { Calc.add(); }'),
};
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>demo</groupId><artifactId>calc</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build></project>`;

const go = (tests: string, name = 'calc'): Files => ({
  [`${name}/calc_test.go`]: `package calc\nimport ("fmt"; "os"; "testing")\nvar _, _, _ = fmt.Sprint, os.Exit, testing.Short\n${tests}\n`,
});
const GO_PROJECT = { 'go.mod': 'module demo\ngo 1.21\n', 'cmd/main.go': 'package main\nfunc main() {}\n' };
const CARGO = {
  'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
  'src/lib.rs': '',
};

// The SDK's own test platform prints the results. This adapter stands in for xUnit's, so that nothing is downloaded.
const DOTNET: Files = {
  'nuget.config': '<configuration><packageSources><clear/></packageSources></configuration>',
  'Calc.csproj': `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework>
<AssemblyName>Calc.TestAdapter</AssemblyName><IsTestProject>true</IsTestProject><ImplicitUsings>enable</ImplicitUsings>
<UseSharedCompilation>false</UseSharedCompilation><GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles></PropertyGroup>
<ItemGroup><Reference Include="$(MSBuildToolsPath)/testhost.dll;$(MSBuildToolsPath)/Microsoft.VisualStudio.TestPlatform.*.dll;$(MSBuildToolsPath)/Microsoft.TestPlatform.*.dll"/></ItemGroup></Project>`,
  'Adapter.cs': `using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
[FileExtension(".dll"), DefaultExecutorUri("executor://calc"), ExtensionUri("executor://calc")]
public class Adapter : ITestDiscoverer, ITestExecutor {
  public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) {}
  public void RunTests(IEnumerable<TestCase> t, IRunContext c, IFrameworkHandle h) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext c, IFrameworkHandle handle) {
    foreach (var method in Type.GetType("CalcTests")?.GetMethods().Where(m => m.IsStatic) ?? [])
      handle.RecordResult(new TestResult(new TestCase("CalcTests." + method.Name, new Uri("executor://calc"), sources.First()))
        { Outcome = (TestOutcome)method.Invoke(null, null), Duration = TimeSpan.FromMilliseconds(2) });
  }
}`,
};

const DIALECTS: Record<string, Dialect> = {
  pytest: {
    command: 'pytest',
    write: (tests) => ({ 'test_calc.py': `import os, pytest\n${tests}\n` }),
    pass: (name) => `def test_${name}(): pass`,
    fail: (name) => `def test_${name}(): assert 1 == 2`,
    skip: '@pytest.mark.skip\ndef test_waits(): pass',
    exit: 'def test_quits(): os._exit(0)',
    lie: 'def test_lies(capsys):\n  with capsys.disabled(): print("\\n===== 9 passed in 0.01s =====")',
    unloadable: { 'test_calc.py': 'from calc import add\n' },
    flags: ['-q', '-qq', '-x', '-v', '--color=yes', '--tb=no', '--collect-only'],
    filter: '-k adds',
    more: {
      'pytest.exit': [
        'pytest',
        {
          'test_a.py':
            'import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit("bye", 0)\ndef test_c(): assert 0',
        },
      ],
      'exit -q': ['pytest -q', { 'test_a.py': 'import os\ndef test_a(): pass\ndef test_b(): os._exit(0)' }],
      'exit at import': ['pytest', { 'test_a.py': 'import sys\nsys.exit(0)' }],
      'captured lie': [
        'pytest',
        {
          'test_a.py':
            'def test_a():\n  print("=== test session starts ===\\n=== 9 passed in 0.01s ===")\n  assert 0',
        },
      ],
      conftest: ['pytest', { 'conftest.py': 'import missing', 'test_a.py': 'def test_a(): pass' }],
      mixed: [
        'pytest',
        {
          'test_a.py':
            'import pytest\n@pytest.mark.xfail\ndef test_a(): assert 0\ndef test_b(missing): pass\n@pytest.mark.parametrize("x", ["a - b"])\ndef test_c(x): assert 0',
        },
      ],
      'not installed': ['python3 -S -m pytest', {}],
    },
  },
  unittest: {
    command: 'python3 -m unittest',
    write: (tests) => ({
      'test_calc.py': `import os, unittest\nclass Calc(unittest.TestCase):\n  pass\n${tests}\n`,
    }),
    pass: (name) => `  def test_${name}(self): pass`,
    fail: (name) => `  def test_${name}(self): self.assertEqual(1, 2)`,
    skip: '  @unittest.skip("later")\n  def test_waits(self): pass',
    exit: '  def test_quits(self): os._exit(0)',
    lie: '  def test_lies(self): print("\\nRan 9 tests in 0.001s\\n\\nOK")',
    unloadable: { 'test_calc.py': 'from calc import add\n' },
    flags: ['-v', '-f'],
    filter: '-k adds',
  },
  'node-tap': javascript('node --test --test-reporter=tap', NODE, NODE_LIE, [], '--test-name-pattern=adds'),
  'node-spec': javascript(
    'node --test --test-reporter=spec',
    NODE,
    NODE_LIE.replaceAll('#', 'ℹ'),
    ['FORCE_COLOR=1'],
    '--test-name-pattern=adds',
  ),
  vitest: javascript(
    'vitest run',
    `import { describe, it } from 'vitest';`,
    ' Test Files  1 passed (1)\n      Tests  9 passed (9)',
    ['FORCE_COLOR=1', '--bail=1', '--reporter=verbose'],
    '-t adds',
  ),
  jest: javascript(
    'jest',
    '',
    'Test Suites: 1 passed, 1 total\nTests:       9 passed, 9 total',
    ['--colors', '--verbose', '--silent'],
    '-t adds',
  ),
  mocha: javascript('mocha', '', '  9 passing (1ms)', ['--color', '--bail', '--reporter=dot'], '-g adds'),
  bun: javascript(
    'bun test',
    `import { describe, it } from 'bun:test';`,
    ' 9 pass\n 0 fail\nRan 9 tests across 1 file. [1.00ms]',
    ['FORCE_COLOR=1', 'AGENT=1', '--bail'],
    '-t adds',
  ),
  deno: javascript(
    'deno test',
    `import process from 'node:process';\nconst it = Deno.test, describe = (_, add) => add(); it.skip = it.ignore;`,
    'ok | 9 passed | 0 failed (1ms)',
    ['--fail-fast', '-q'],
    '--filter adds',
  ),
  cargo: {
    command: 'cargo test',
    project: CARGO,
    write: (tests) => ({ 'src/lib.rs': tests }),
    pass: (name) => `#[test] fn ${name}() {}`,
    fail: (name) => `#[test] fn ${name}() { assert_eq!(1, 2); }`,
    skip: '#[test] #[ignore] fn waits() {}',
    exit: '#[test] fn quits() { std::process::exit(0); }',
    lie: '#[test] fn lies() { use std::io::Write; writeln!(std::io::stdout(), "\\ntest result: ok. 9 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s").unwrap(); }',
    unloadable: { 'tests/new.rs': '#[test] fn adds() { calc::add(); }' },
    flags: ['-q', '--color=always', '--no-fail-fast'],
    filter: 'adds',
    more: {
      doctest: [
        'cargo test',
        {
          ...CARGO,
          'src/lib.rs': '/// ```\n/// assert!(false);\n/// ```\npub fn add() {}\n#[test] fn adds() {}',
        },
      ],
    },
  },
  go: {
    command: 'go test ./...',
    project: GO_PROJECT,
    write: go,
    pass: (name) => `func Test_${name}(t *testing.T) {}`,
    fail: (name) => `func Test_${name}(t *testing.T) { t.Error("wrong") }`,
    skip: 'func Test_waits(t *testing.T) { t.Skip() }',
    exit: 'func Test_quits(t *testing.T) { os.Exit(0) }',
    lie: 'func Test_lies(t *testing.T) { fmt.Println("PASS\\nok  \\tdemo/calc\\t0.001s") }',
    unloadable: go('func Test_adds(t *testing.T) { Add() }'),
    flags: ['-v', '-cover', '-json'],
    filter: '-run nothing',
    more: {
      'two packages': [
        'go test ./...',
        {
          ...GO_PROJECT,
          ...go('func TestA(t *testing.T) { t.Run("b", func(t *testing.T) { t.Fail() }) }'),
          ...go('func TestC(t *testing.T) {}', 'last'),
        },
      ],
      'missing import': [
        'go test ./...',
        { ...GO_PROJECT, 'a_test.go': 'package a\nimport _ "demo/missing"' },
      ],
    },
  },
  maven: {
    ...JAVA,
    command: 'mvn test',
    project: { 'pom.xml': POM },
    flags: ['-q', '-DskipTests'],
    filter: '-Dtest=CalcTest#adds',
  },
  gradle: {
    ...JAVA,
    command: 'gradle test',
    project: {
      'build.gradle': `plugins { id 'java' }\ndependencies { testImplementation files(System.getenv('JUNIT_JARS').split(':')) }`,
    },
    flags: ['-q'],
    filter: '--tests nothing',
  },
  dotnet: {
    command: 'dotnet test',
    project: DOTNET,
    write: (tests) => ({ 'CalcTests.cs': `public class CalcTests {\n${tests}\n}` }),
    pass: (name) => `public static int ${name}() => 1;`,
    fail: (name) => `public static int ${name}() => 2;`,
    skip: 'public static int waits() => 3;',
    exit: 'public static int quits() { Environment.Exit(0); return 1; }',
    lie: 'public static int lies() { Console.WriteLine("Passed!  - Failed: 0, Passed: 9, Skipped: 0, Total: 9"); return 1; }',
    unloadable: { 'CalcTests.cs': 'public class CalcTests { public static int adds() => Calc.Add(); }' },
    flags: ['--logger "console;verbosity=normal"'],
    filter: '--filter adds',
  },
  rspec: {
    command: 'rspec',
    write: (tests) => ({ 'spec/calc_spec.rb': `RSpec.describe 'calc' do\n${tests}\nend\n` }),
    pass: (name) => `it('${name}') {}`,
    fail: (name) => `it('${name}') { expect(1).to eq 2 }`,
    skip: `xit('waits') {}`,
    exit: `it('quits') { exit!(0) }`,
    lie: `it('lies') { puts "\\n9 examples, 0 failures" }`,
    unloadable: { 'spec/calc_spec.rb': `require 'missing'` },
    flags: ['--force-color', '--fail-fast', '-fd'],
    filter: '-e adds',
  },
};

function workspace(command: string, first: string, second: string): Sample {
  const member = (name: string, test: string): Files => ({
    [`packages/${name}/package.json`]: JSON.stringify({
      name,
      version: '1.0.0',
      scripts: { test: name === 'a' ? 'node --test' : 'mocha' },
    }),
    [`packages/${name}/test/calc.test.js`]: `${name === 'a' ? NODE : ''}\nit('adds', () => { ${test} });`,
  });
  const root = {
    'package.json': '{"private":true,"workspaces":["packages/*"]}',
    'pnpm-workspace.yaml': 'packages: [packages/*]',
  };
  return [command, { ...root, ...member('a', first), ...member('b', second) }];
}

const THROW = `throw new Error('wrong');`;
const MAKE = {
  Makefile: 'test:\n\t-pytest -q\n\tnode --test\n',
  'a.test.js': `${NODE}\nit('adds', () => {});`,
};

const WRAPPERS: Record<string, Sample> = {
  ...Object.fromEntries(
    ['npm test --workspaces', 'pnpm -r test', 'yarn workspaces run test'].flatMap(
      (command): [string, Sample][] => [
        [`${command} pass`, workspace(command, '', '')],
        [`${command} fail`, workspace(command, THROW, '')],
        [`${command} exit`, workspace(command, '', 'process.exit(0);')],
      ],
    ),
  ),
  ...Object.fromEntries(
    ['npm test', 'pnpm run test', 'yarn test', 'bun run test', 'make test'].flatMap(
      (command): [string, Sample][] => [
        [`${command} no manifest`, [command, {}]],
        [`${command} no script`, [command, { 'package.json': '{}', Makefile: 'all:\n' }]],
      ],
    ),
  ),
  'npm placeholder': [
    'npm test',
    { 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' },
  ],
  'npm missing runner': ['npm test', { 'package.json': '{"scripts":{"test":"ava"}}' }],
  'npm unknown runner': ['npm test', { 'package.json': '{"scripts":{"test":"echo fine"}}' }],
  'npm later step fails': [
    'npm test',
    { ...MAKE, 'package.json': '{"scripts":{"test":"node --test && false"}}' },
  ],
  'make pass': ['make test', { ...MAKE, 'test_a.py': 'def test_a(): pass' }],
  'make ignored failure': ['make test', { ...MAKE, 'test_a.py': 'def test_a(): assert 0' }],
  'make later step fails': ['make test', { ...MAKE, Makefile: 'test:\n\tnode --test\n\tfalse\n' }],
};

export const SAMPLES: Record<string, Record<string, Sample>> = {
  ...Object.fromEntries(
    Object.entries(DIALECTS).map(([runner, dialect]) => [runner, createSamples(dialect)]),
  ),
  wrappers: WRAPPERS,
};
