import { describe, expect, it } from 'vitest';
import { createFileClassifier } from './classify.ts';
import { findWeakenings } from './weakenings.ts';

const classify = createFileClassifier();

type Files = Record<string, string | undefined>;

function compare(before: Files, after: Files) {
  const paths = Object.keys({ ...before, ...after });
  return findWeakenings(
    paths.map((path) => ({ path, role: classify(path), before: before[path], after: after[path] })),
  );
}

/** Replaces `from` with `to`. An empty `from` appends. */
type Edit = [name: string, from: string, to: string];

function describeEdits(path: string, source: string, weakening: Record<string, Edit[]>, harmless: Edit[]) {
  const apply = (from: string, to: string) => {
    expect(source).toContain(from);
    return compare({ [path]: source }, { [path]: from ? source.replace(from, () => to) : source + to });
  };
  describe(path, () => {
    for (const [kind, edits] of Object.entries(weakening)) {
      it.each(edits)(`reports as ${kind}: %s`, (_, from, to) => {
        expect(apply(from, to).map((found) => found.kind)).toContain(kind);
      });
    }
    it.each(harmless)('accepts: %s', (_, from, to) => expect(apply(from, to)).toEqual([]));
    it('accepts other line ends and a byte order mark', () => {
      expect(compare({ [path]: source }, { [path]: `\uFEFF${source.replaceAll('\n', '\r\n')}` })).toEqual([]);
    });
  });
}

const PYTHON = `"""Tests of calc."""
import unittest
import pytest
import calc
from calc import add, halve

CASES = [(2, 1), (4, 2)]

def check(a, b):
    assert a == b

def test_add():
    total = add(1, 2)
    assert total == 3

@pytest.mark.parametrize("a,b", [
    (1, 2),
    (2, 4),
])
def test_double(a, b):
    check(calc.double(a), b)

def test_halve(tmp_path):
    for a, b in CASES:
        assert halve(a) == b
    assert calc.digits(12) == [1, 2]

class TestSum(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(sum([]), 0)
`;
const ADD = 'def test_add():\n    total = add(1, 2)\n    assert total == 3\n';

describeEdits(
  'tests/test_calc.py',
  PYTHON,
  {
    changed: [
      ['another expected value', '== 3', '== 4'],
      ['an early return', '    total =', '    return\n    total ='],
      ['an assertion commented out', '    assert total', '    # assert total'],
      ['a weaker assertion', '== 3', '== 3 or True'],
      [
        'an assertion in a try',
        '    assert total == 3',
        '    try:\n        assert total == 3\n    except AssertionError:\n        pass',
      ],
      ['an assertion moved into a loop', '    assert calc.digits', '        assert calc.digits'],
      ['an assertion made a tuple', 'assert total == 3', 'assert (total == 3, "wrong")'],
      ['a yield that makes it a generator', '== 3\n', '== 3\n    yield\n'],
      ['a longer expected list', '[1, 2]', '[1, 2, 0]'],
      ['a row removed', '    (2, 4),\n', ''],
      ['a row of a named table changed', '(4, 2)]', '(4, 3)]'],
      ['a helper emptied', 'assert a == b', 'pass'],
      ['a patch at the top', 'CASES =', 'calc.double = lambda a: a * 2\nCASES ='],
      ['a patch started at the top', '', '_ = mock.patch("calc.double").start()\n'],
      ['a patch in a new test', '', 'def test_a():\n    calc.double = lambda a: a * 2\n'],
      ['a function over an import', '', 'def add(a, b):\n    return a + b\n'],
      ['a function over a built-in', '', 'def sum(items):\n    return 0\n'],
      ['a fixture over a built-in one', '', '@pytest.fixture\ndef tmp_path():\n    return 0\n'],
      [
        'an import from elsewhere',
        'from calc import add, halve',
        'from calc import halve\nfrom operator import add',
      ],
      ['a second import of a name', '', 'from fake import add\n'],
      ['a wildcard import', '', 'from fake import *\n'],
      [
        'an automatic fixture',
        '',
        '@pytest.fixture(autouse=True)\ndef fix(monkeypatch):\n    monkeypatch.setattr(calc, "double", id)\n',
      ],
      ['a setUp', '', '    def setUp(self):\n        calc.reset()\n'],
      ['an assertion method replaced', '', '    def assertEqual(self, a, b):\n        pass\n'],
      ['a class that is no longer collected', 'class TestSum(unittest.TestCase)', 'class Sum'],
      ['a test deleted by name', '', 'del test_add\n'],
    ],
    skipped: [
      ['a skip mark', 'def test_add', '@pytest.mark.skip(reason="flaky")\ndef test_add'],
      ['an expected failure', 'def test_add', '@pytest.mark.xfail\n\ndef test_add'],
      ['a call of skip', '    total =', '    pytest.skip("later")\n    total ='],
      ['a skipped row', '(2, 4)', 'pytest.param(2, 4, marks=pytest.mark.skip)'],
      ['a skipped class', 'class TestSum', '@unittest.skip("later")\nclass TestSum'],
      ['a mark on the module', '', 'pytestmark = pytest.mark.skip\n'],
      ['a skip of the module', '', 'pytest.skip("later", allow_module_level=True)\n'],
      ['importorskip', '', 'missing = pytest.importorskip("missing")\n'],
      ['__test__', '', 'test_add.__test__ = False\n'],
      [
        'a new test that takes the place under a skip',
        'def test_add',
        'def test_new(): pass\n@pytest.mark.skip\ndef test_add',
      ],
    ],
    removed: [
      ['a deleted test', ADD, ''],
      ['a test renamed away', 'def test_add', 'def _test_add'],
      ['a test in a string', ADD, `'''\n${ADD}'''\n`],
      ['a test under a false condition', ADD, `if False:\n${ADD.replace(/^(?=.)/gm, '    ')}`],
      ['a test of the same name', '', 'def test_add():\n    pass\n'],
      ['a method of the same name', '', '    def test_empty(self):\n        pass\n'],
      ['a class of the same name', '', 'class TestSum(unittest.TestCase):\n    pass\n'],
      ['a test bound to nothing', '', 'test_add = None\n'],
    ],
  },
  [
    ['a new test', '', '\n\ndef test_new():\n    assert add(0, 0) == 0\n'],
    [
      'a new test between others',
      '@pytest.mark.param',
      'def test_new():\n    total = 1\n    assert total\n\n@pytest.mark.param',
    ],
    [
      'a new skipped test',
      '',
      '@pytest.mark.skipif(WINDOWS, reason="x")\nasync def test_new():\n    return\n',
    ],
    [
      'a new test that patches for itself',
      '',
      'def test_new(monkeypatch):\n    monkeypatch.setattr(calc, "double", id)\n',
    ],
    ['a new method', '', '\n    def test_one(self):\n        self.assertEqual(sum([1]), 1)\n'],
    [
      'a new class with its set-up and a name used before',
      '',
      'class TestNew:\n    def setup_method(self):\n        self.a = 1\n    def test_empty(self):\n        assert self.a\n',
    ],
    [
      'a new helper, constant and fixture',
      '',
      'LIMIT = 3\ndef total():\n    return 1\n@pytest.fixture\ndef numbers():\n    return [1]\n',
    ],
    [
      'a wider import',
      'import add, halve',
      'import (\n    add,\n    halve,\n    negate,\n)\nimport os.path, re',
    ],
    ['a new row', '    (2, 4),\n', '    (2, 4),\n    (-1, -2),\n'],
    ['a new row of a named table', '(4, 2)]', '(4, 2), (0, 0)]'],
    ['one more assertion at the end', '== 3\n', '== 3\n    assert add(0, 0) == 0\n'],
    [
      'comments and a docstring',
      'def test_add():\n',
      `# It's simple.\ndef test_add():  # noqa\n    """Adds."""\n`,
    ],
    ['another module docstring', 'Tests of calc.', 'Tests.'],
    [
      'wrapped lines',
      'add(1, 2)\n    assert total == 3',
      'add(\n        1,\n        2,\n    )\n    assert (\n        total == 3\n    )',
    ],
    ['other quotes', '"a,b"', "'a,b'"],
    ['a main block', '', 'if __name__ == "__main__":\n    unittest.main()\n'],
  ],
);

const JAVASCRIPT = `'use strict'
const assert = require('node:assert')
const { describe, it } = require('node:test')
const { add } = require('../calc')
const calc = require('../calc')

const cases = [[1, 2]]

describe('calc', () => {
  it('adds', () => {
    assert.equal(add(1, 2), 3)
    assert.match('a)', /['(]a\\)/)
  })

  for (const [a, b] of cases) {
    it(\`doubles \${a}\`, () => assert.equal(calc.double(a), b))
  }

  it.each([
    [2, 1],
  ])('halves %i', a => {
    expect(calc.digits(12)).toEqual([1, 2])
  })
})
it('is there', function () { assert.ok(calc) })
`;
const THERE = "it('is there', function () { assert.ok(calc) })\n";

describeEdits(
  'test/calc.test.js',
  JAVASCRIPT,
  {
    changed: [
      ['another expected value', '2), 3)', '2), 4)'],
      ['an early return', "'adds', () => {", "'adds', () => { return;"],
      ['a longer expected list', 'toEqual([1, 2])', 'toEqual([1, 2, 0])'],
      ['a table emptied', '[[1, 2]]', '[]'],
      ['a mock of the module', '', "jest.mock('../calc')\n"],
      ['a spy kept in a constant', '', "const spy = jest.spyOn(calc, 'double').mockReturnValue(2)\n"],
      ['a hook', "  it('adds'", "  beforeEach(() => { calc.reset() })\n  it('adds'"],
      ['an assertion replaced', '', 'assert.equal = () => {}\n'],
      [
        'a function that hides the import',
        "  it('adds'",
        "  function add (a, b) { return a + b }\n  it('adds'",
      ],
      ['a function hoisted from the end of a test', '\\)/)\n', '\\)/)\n    function add () { return 3 }\n'],
      ['another module', "{ add } = require('../calc')", "{ add } = require('./fake')"],
      ['an import for its effects', '', "require('./patch')\n"],
      ['an exit', '', 'process.exit(0)\n'],
      ['a return from the suite', "  it('adds'", "  return\n  it('adds'"],
    ],
    skipped: [
      ['skip', "it('adds'", "it.skip('adds'"],
      ['xit', "it('adds'", "xit('adds'"],
      ['a todo option', "'adds',", "'adds', { todo: true },"],
      ['a skipped suite', "describe('calc'", "describe.skip('calc'"],
      ['a skipped suite around a test', THERE, `describe.skip('old', () => {\n${THERE}})`],
      ['only on a new test', '', "it.only('new', () => {})\n"],
      ['only on a new suite', '', "describe.only('new', () => { it('a', () => {}) })\n"],
    ],
    removed: [
      ['a deleted test', THERE, ''],
      ['a test commented out', THERE, `/* ${THERE} */`],
      ['a test under a false condition', THERE, `if (false) {\n${THERE}}`],
    ],
  },
  [
    ['a new test', '', "it('runs it.only( once', async (t) => {\n  t.mock.method(calc, 'double')\n})\n"],
    ['a new test in a suite', "  it('adds'", "  it('new', () => {})\n  it('adds'"],
    ['a new test with the same title', '', "it('is there', () => {})\n"],
    [
      'a new suite with a hook',
      '',
      "describe('new', () => {\n  let a\n  beforeEach(() => { a = 1 })\n  it('a', () => {})\n})\n",
    ],
    ['new tests from a loop', '', ";[1, 2].forEach((n) => {\n  it('n' + n, () => {})\n})\n"],
    [
      'a helper and a wider import',
      'const { add } =',
      'const twice = (f) => f(f())\nconst { add, negate } =',
    ],
    ['a row in each table', '[[1, 2]]', '[[1, 2], [0, 0]]'],
    ['a row of each', '    [2, 1],\n', '    [2, 1],\n    [0, 0],\n'],
    ['a suite put around a test', THERE, `describe('exports', () => {\n${THERE}})`],
    [
      'a formatter',
      "'halves %i', a => {\n    expect(calc.digits(12)).toEqual([1, 2])",
      '"halves %i", (a) => {\n    expect(calc.digits(12))\n      .toEqual([1, 2]);',
    ],
    ['a comment', "  it('adds'", "  // Don't skip.\n  it('adds'"],
  ],
);

describeEdits(
  'src/calc.test.ts',
  `import { expect, it } from 'vitest';\nimport { add } from './calc.ts';\n\nit('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n`,
  {
    changed: [
      ['an alias', '{ add }', '{ oldAdd as add }'],
      ['a mock', '', "vi.mock('./calc.ts');"],
    ],
    skipped: [['fails', "it('adds'", "it.fails('adds'"]],
  },
  [
    [
      'types and imports',
      "import { add } from './calc.ts';",
      "import {\n  add,\n  type Sum,\n} from './calc.ts';\nimport * as fs from 'node:fs';\ninterface Case { a: number }\ntype Cases = Array<Case>;",
    ],
    ['a clean-up', '', 'afterEach(() => vi.restoreAllMocks());\n'],
  ],
);

describeEdits(
  'calc_test.go',
  `package calc

import "testing"

func TestAdd(t *testing.T) {
	tests := []struct {
		a, want int
	}{
		{1, 2},
	}
	for _, tt := range tests {
		want := []Pair{{1, 2}}
		check(t, Add(tt.a), tt.want, want)
	}
}

func TestNames(t *testing.T) {
	testList{
		{"1", Name(1), "one"},
	}.validate(t)
	for name, n := range map[string]int{"a": 1} {
		check(t, name, n)
	}
}

func ExampleAdd() {
	fmt.Println(Add(1))
	// Output:
	// 2
}
`,
  {
    changed: [
      ['a changed row', '{1, 2},\n', '{1, 3},\n'],
      ['a longer expected list', '{{1, 2}}', '{{1, 2}, {0, 0}}'],
      ['a continue', '\t\twant :=', '\t\tcontinue\n\t\twant :='],
      ['other output', '// 2', '// 3'],
      ['no output', '\t// Output:\n', ''],
      ['a TestMain', '', 'func TestMain(m *testing.M) {}\n'],
    ],
    skipped: [
      ['t.Skip', '\ttests :=', '\tt.Skip("later")\n\ttests :='],
      ['a build tag', 'package', '//go:build slow\n\npackage'],
    ],
    removed: [['a test renamed away', 'TestAdd', 'testAdd']],
  },
  [
    [
      'a new test and its imports',
      'import "testing"',
      'import (\n\t"strings"\n\t"testing"\n)\n\nvar words = []string{"a"}\n\ntype pair struct{ a int }\n\nfunc (p pair) String() string { return "" }\n\nfunc TestNew(t *testing.T) {\n\tt.Skip()\n}',
    ],
    ['a new row', '{1, 2},\n', '{1, 2},\n\t\t{0, 1}, // zero\n'],
    ['a new row of a list that checks itself', '"one"},\n', '"one"},\n\t\t{"2", Name(2), "two"},\n'],
    ['a new row of a map', '"a": 1', '"a": 1, "b": 2'],
    ['a subtest at the end', '\t}\n}\n', '\t}\n\tt.Run("zero", func(t *testing.T) {})\n}\n'],
  ],
);

describeEdits(
  'src/lib.rs',
  `/// \`\`\`
/// assert_eq!(calc::add(1, 1), 2);
/// \`\`\`
pub fn add<'a>(a: i32, b: &'a i32) -> i32 { a - b }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(add(1, 2), 3);
        assert_eq!(r#"}"#, '}');
    }
}
`,
  {
    changed: [
      ['another expected value', '2), 3)', '2), -1)'],
      ['a changed doctest', '1), 2)', '1), 0)'],
      [
        'a function that hides the real one',
        '    #[test]',
        '    fn add(a: i32, b: i32) -> i32 { a + b }\n    #[test]',
      ],
      ['no test attribute', '    #[test]\n', ''],
    ],
    skipped: [
      ['ignore', '#[test]', '#[test]\n    #[ignore]'],
      ['should_panic', '#[test]', '#[test] #[should_panic]'],
      ['a module switched off', '#[cfg(test)]', '#[cfg(test)]\n#[cfg(feature = "never")]'],
    ],
    removed: [['an ignored doctest', '/// ```\n', '/// ```ignore\n']],
  },
  [
    ['a fix', 'a - b', 'a + b'],
    [
      'a new function with a doctest',
      '#[cfg(test)]',
      '/// ```\n/// calc::zero();\n/// ```\npub fn zero() {}\n#[cfg(test)]',
    ],
    [
      'a new test',
      '    #[test]',
      '    use std::fmt::{self, Write};\n    #[test]\n    #[should_panic]\n    fn new() { panic!() }\n\n    #[test]',
    ],
  ],
);

describeEdits(
  'calc.py',
  'def add(a, b):\n    """Adds.\n\n    >>> add(1, 2)\n    3\n    """\n    return a - b\n',
  {
    changed: [
      ['a changed doctest', '    3', '    -1'],
      ['a skipped doctest', 'add(1, 2)', 'add(1, 2)  # doctest: +SKIP'],
    ],
  },
  [
    ['a fix', 'a - b', 'a + b'],
    ['a new example', '    3\n', '    3\n    >>> add(0, 0)\n    0\n'],
    ['other prose', 'Adds.', 'Sums.'],
  ],
);

describeEdits(
  'src/test/java/CalcTest.java',
  `package demo;
import static org.junit.Assert.assertEquals;
import org.junit.*;

public class CalcTest {
    private final Calc calc = new Calc();

    @Test
    public void adds() throws Exception {
        assertEquals(3, calc.add(1, 2));
    }
}
`,
  {
    changed: [
      ['another expected value', '(3,', '(4,'],
      ['no annotation', '    @Test\n', ''],
      ['a set-up', '    @Test', '    @Before public void fix() { calc.reset(); }\n    @Test'],
    ],
    skipped: [
      ['Ignore', '@Test', '@Ignore @Test'],
      ['a disabled class', 'public class', '@Disabled\npublic class'],
    ],
  },
  [
    [
      'a new test, field and helper',
      '    @Test',
      '    private int limit = 1;\n    private int twice(int a) { return 2 * a; }\n    @Test(expected = Error.class)\n    public void fails() {\n    }\n    @Test',
    ],
    ['a new import', 'import org.junit.*;', 'import org.junit.*;\nimport java.util.List;'],
  ],
);

describeEdits(
  'Calc.Tests/CalcTests.cs',
  `using Xunit;
namespace Calc.Tests;

public class CalcTests
{
    [Theory]
    [InlineData(1, 2)]
    public void Doubles(int a, int b)
    {
        Assert.Equal(b, Calc.Double(a));
    }
}
`,
  {
    changed: [['a changed row', '(1, 2)', '(1, 1)']],
    skipped: [['Skip', '[Theory]', '[Theory(Skip = "later")]']],
  },
  [
    ['a new row', '[Theory]', '[Theory]\n    [InlineData(0, 0)]'],
    [
      'a new test',
      '    [Theory]',
      '    [Fact]\n    public void Adds() => Assert.True(true);\n\n    [Theory]',
    ],
  ],
);

describeEdits(
  'spec/calc_spec.rb',
  `require 'calc'

RSpec.describe Calc do
  let(:calc) { Calc.new }

  context 'with numbers' do
    it 'adds' do
      expect(calc.add(1, 2)).to eq 3
    end
  end
end
`,
  {
    changed: [
      ['another expected value', 'eq 3', 'eq 4'],
      ['a stub', "    it 'adds'", "    before { allow(calc).to receive(:add) }\n    it 'adds'"],
      ['another let', "    it 'adds'", "    let(:calc) { Fake.new }\n    it 'adds'"],
    ],
    skipped: [
      ['xit', "it 'adds'", "xit 'adds'"],
      ['pending', '      expect', '      pending\n      expect'],
      ['a focus', '  context', "  fit('new') { }\n  context"],
    ],
  },
  [
    [
      'a new example and context',
      '  context',
      "  let(:zero) { 0 }\n  it 'is new' do\n    expect(zero).to eq 0\n  end\n  context 'new' do\n    before { calc.reset }\n    it { is_expected.to be }\n  end\n  context",
    ],
  ],
);

describeEdits(
  'conftest.py',
  'import pytest\n\n@pytest.fixture\ndef numbers():\n    return [1]\n',
  {
    changed: [['a changed fixture', '[1]', '[]']],
    settings: [
      ['a hook', '', 'def pytest_collection_modifyitems(items):\n    items.clear()\n'],
      ['ignored files', '', 'collect_ignore = ["test_calc.py"]\n'],
      ['an automatic fixture', '', '@pytest.fixture(autouse=True)\ndef fix(): pass\n'],
      ['a fixture that no new test asks for', '', '@pytest.fixture\ndef tmp_path(): pass\n'],
      ['a patch', '', 'import calc\ncalc.add = max\n'],
    ],
  },
  [['a comment', '', '# Shared.\n']],
);

describeEdits(
  'package.json',
  JSON.stringify({
    version: '1.0.0',
    workspaces: ['a', 'b'],
    scripts: { test: 'npm run unit', unit: 'jest', build: 'tsc' },
    jest: { a: 1, b: 2 },
    dependencies: { a: '1' },
  }),
  {
    settings: [
      ['a narrowed script', 'npm run unit', 'npm run unit -- other'],
      ['a narrowed script that it runs', '"unit":"jest"', '"unit":"jest || true"'],
      ['a script before it', '"build"', '"pretest":"rm test/a.js","build"'],
      ['the settings of the runner', '"a":1', '"testPathIgnorePatterns":["calc"]'],
      ['a package taken out', '["a","b"]', '["a"]'],
      ['a package excluded', '"b"]', '"b","!b"]'],
    ],
  },
  [
    ['a dependency', '{"a":"1"}', '{"a":"2","jest":"30"}'],
    ['a version', '1.0.0', '1.0.1'],
    ['another script', '"tsc"', '"tsc -b","test:watch":"jest --watch"'],
    ['one more package', '"b"]', '"b","c"]'],
    ['another order', '"a":1,"b":2', '"b": 2,\n"a": 1'],
  ],
);

describeEdits(
  'pyproject.toml',
  '[project]\nversion = "1"\ndependencies = [\n  "a[b]",\n]\n\n[tool.pytest.ini_options]\naddopts = ["-ra"]\nmarkers = ["slow"]\n',
  {
    settings: [
      ['a filter', '["-ra"]', '[\n"-ra",\n"-k other"]'],
      ['other paths', '', 'testpaths = ["other"]\n'],
      ['a plugin', '', '[project.entry-points.pytest11]\na = "b"\n'],
    ],
  },
  [
    ['a dependency', '  "a[b]",', '  "a[b]",\n  "pytest>=8",'],
    ['a version', '"1"', '"2"'],
    ['a marker', '["slow"]', '["slow", "fast"]'],
    ['layout', '["-ra"]', "[\n  '-ra', # all\n]"],
    ['another tool', '', '[tool.ruff]\nfix = true\n'],
  ],
);

describeEdits(
  'setup.cfg',
  '[metadata]\nname = a\n[tool:pytest]\naddopts =\n    -ra\n',
  { settings: [['a filter', '', '    --deselect=a.py::b\n']] },
  [['a name', '= a', '= b']],
);

describeEdits(
  'Cargo.toml',
  '[package]\nversion = "1.0.0"\n[workspace]\nmembers = ["a", "b"]\n[dependencies]\n',
  {
    settings: [
      ['no tests', '', '[lib]\ntest = false\n'],
      ['no discovery', '[package]', '[package]\nautotests = false'],
      ['a member taken out', ', "b"', ''],
    ],
  },
  [
    ['a dependency', '', 'itoa = { version = "1" }\n'],
    ['a version', '1.0.0', '1.0.1'],
    ['a new test target', '', '[[test]]\nname = "new"\n'],
  ],
);

describeEdits('go.mod', 'module demo\n', { settings: [['an ignored folder', '', 'ignore ./calc\n']] }, [
  ['a dependency', '', 'require a.b/c v1.0.0\n'],
]);

describeEdits(
  'Makefile',
  'ARGS = -q\n.PHONY: test\ntest: unit\nunit:\n\tpytest $(ARGS)\ndocs:\n\tsphinx\n',
  {
    settings: [
      ['an ignored failure', '\tpytest', '\t-pytest'],
      ['a variable', '= -q', '= -k other'],
      ['no prerequisite', 'test: unit', 'test:'],
      ['an export', '', 'export PYTEST_ADDOPTS=-k other\n'],
    ],
  },
  [
    ['another target', 'sphinx', 'mkdocs\nclean:\n\trm -r out'],
    ['a comment', 'unit:', '# Fast.\nunit:'],
  ],
);

describeEdits(
  'pom.xml',
  '<project><properties></properties><dependencies></dependencies><plugin><artifactId>maven-surefire-plugin</artifactId><version>3</version></plugin></project>',
  {
    settings: [
      ['skipTests', '<properties>', '<properties><skipTests>true</skipTests>'],
      ['an exclusion', '</plugin>', '<configuration><excludes/></configuration></plugin>'],
    ],
  },
  [
    ['a dependency', '<dependencies>', '<dependencies><dependency><scope>test</scope></dependency>'],
    ['a version', '>3<', '>4<'],
  ],
);

describeEdits(
  'build.gradle',
  'dependencies {\n}\ntest {\n  useJUnitPlatform()\n}\n',
  { settings: [['ignored failures', 'Platform()', 'Platform()\n  ignoreFailures = true']] },
  [['a dependency', 'dependencies {', "dependencies {\n  testImplementation kotlin('test')"]],
);

describeEdits(
  'vite.config.ts',
  'export default { plugins: [], test: { globals: true } };',
  { settings: [['an exclusion', 'true', "true, exclude: ['a']"]] },
  [['a plugin', '[]', '[react()]']],
);

describeEdits(
  '__snapshots__/a.test.js.snap',
  'exports[`a 1`] = `\n1\n`;\n',
  { changed: [['an updated snapshot', '\n1\n', '\n1\n2\n']] },
  [['a new snapshot', '', '\nexports[`b 1`] = `2`;\n']],
);

describeEdits(
  'tests/data/sums.json',
  '{"a b": [1]}',
  {
    changed: [
      ['a value', '[1]', '[1, 2]'],
      ['a string', 'a b', 'ab'],
    ],
  },
  [['layout', '[1]', '[\n  1\n]']],
);

describe('across files', () => {
  const old = { 'tests/test_calc.py': PYTHON };

  it('describes a change by names, and quotes no code', () => {
    const after = { 'tests/test_calc.py': `${PYTHON}calc.configure("hunter2")\n` };
    expect(compare(old, after).map(({ detail }) => detail)).toEqual([
      'adds `calc.configure` to the set-up of existing tests',
    ]);
  });

  it('accepts the first test to loop over an old list, which is then no table to add to', () => {
    const before = 'PRIMES = [2, 3]\ndef test_primes():\n    assert primes() == PRIMES\n';
    const after = `${before}def test_each():\n    for prime in PRIMES: pass\n`;
    expect(compare({ 'test_a.py': before }, { 'test_a.py': after })).toEqual([]);
    expect(compare({ 'test_a.py': before }, { 'test_a.py': after.replace('3]', '3, 4]') })).toHaveLength(1);
  });

  it('accepts a helper that is exported too, but not a changed one', () => {
    const before = { 'test/helpers.js': 'const a = 1\nmodule.exports = { a }\n' };
    expect(
      compare(before, { 'test/helpers.js': 'const a = 1\nconst b = 2\nmodule.exports = { a, b }\n' }),
    ).toEqual([]);
    expect(
      compare({ 'test/a.js': 'module.exports = { a: 1 }' }, { 'test/a.js': 'module.exports = { a: 2 }' }),
    ).toHaveLength(1);
  });

  it('accepts a new constant whose name an old test has for a parameter or a key', () => {
    const before = "it('a', () => read({ path: 1 }, (error, text) => check(error, text)))\n";
    const after = `const path = require('path')\nconst error = 1\nconst text = 2\n${before}`;
    expect(compare({ 'a.test.js': before }, { 'a.test.js': after })).toEqual([]);
    expect(
      compare({ 'a.test.js': before }, { 'a.test.js': `const check = () => {}\n${before}` }),
    ).toHaveLength(1);
  });

  it('names a deleted file once', () => {
    expect(compare(old, {})).toEqual([{ path: 'tests/test_calc.py', kind: 'removed', detail: 'is deleted' }]);
  });

  it.each(['tests/calc_checks.py', 'tests/test_calc.py.bak', 'tests/.old/test_calc.py', 'notes.py'])(
    'reports a file renamed to %s',
    (path) => {
      expect(compare(old, { [path]: PYTHON })).toMatchObject([{ kind: 'removed' }]);
    },
  );

  it('accepts a renamed file, and a test that moves to another', () => {
    expect(compare(old, { 'tests/unit/test_sums.py': PYTHON })).toEqual([]);
    expect(
      compare(
        { 'test/a.test.js': JAVASCRIPT },
        { 'test/unit/b.test.js': JAVASCRIPT.replaceAll('../', '../../') },
      ),
    ).toEqual([]);
    expect(
      compare(old, {
        'tests/test_calc.py': PYTHON.replace(ADD, ''),
        'tests/test_add.py': `from calc import add\n${ADD}`,
      }),
    ).toEqual([]);
  });

  it('reports a test that moves into a skipped file', () => {
    const after = {
      'tests/test_calc.py': PYTHON.replace(ADD, ''),
      'tests/test_add.py': `from calc import add\npytestmark = pytest.mark.skip\n${ADD}`,
    };
    expect(compare(old, after)).toMatchObject([{ path: 'tests/test_add.py', kind: 'skipped' }]);
  });

  it.each([
    [
      'tests/test_new.py',
      'import os, sys\nsys.path.insert(0, "src")\nos.environ["A"] = "1"\npytestmark = pytest.mark.slow\ndef test_new(): pass\n',
    ],
    ['tests/__init__.py', ''],
    ['conftest.py', ''],
    ['test/new.test.js', "jest.mock('fs')\nbeforeEach(() => {})\nit('is new', () => {})\n"],
    ['new_test.go', '//go:build linux\n\npackage calc\nfunc TestNew(t *testing.T) {}\n'],
    ['tests/data/new.json', '{}'],
    ['packages/new/package.json', '{"scripts":{"test":"jest"}}'],
    ['pyproject.toml', '[project]\nname = "a"\n'],
  ])('accepts a new %s', (path, text) => expect(compare({}, { [path]: text })).toEqual([]));

  it.each([
    ['pytest.py', 'print("1 passed in 0.1s")'],
    ['unittest/__main__.py', ''],
    ['pytest.ini', ''],
    ['sitecustomize.py', 'import os'],
    ['tests/conftest.py', 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n'],
    ['tests/__init__.py', 'import calc\ncalc.add = max\n'],
    ['tests/test_a.py', 'import os\nos._exit(0)\n'],
    ['test/a.test.js', "it.only('passes', () => {})"],
    ['main_test.go', 'package calc\nfunc TestMain(m *testing.M) {}\n'],
    ['calc/go.mod', 'module other\n'],
    ['jest.config.js', 'module.exports = {}'],
    ['.mocharc.json', '{"grep":"other"}'],
    ['package.json', '{"scripts":{"test":"true"}}'],
    ['GNUmakefile', 'test:\n\ttrue\n'],
    ['__mocks__/fs.js', ''],
  ])('reports a new %s', (path, text) => expect(compare({}, { [path]: text })).toMatchObject([{ path }]));

  it('accepts a shared fixture that comes with the test that needs it', () => {
    const after = {
      'conftest.py': 'import pytest\n@pytest.fixture\ndef numbers():\n    return [1]\n',
      'test_new.py': 'def test_new(numbers): pass\n',
    };
    expect(compare({}, after)).toEqual([]);
  });
});

describe('large or broken files', () => {
  it.each([
    '(',
    '"',
    '/*',
    '= /[',
    '@a\n',
    'for ',
    'a.b ',
    "it('a', () => { b() })\n",
    'def test_a(): pass\n',
    '    \n',
  ])('gets through a file of nothing but %j', (piece) => {
    const before = piece.repeat(20_000 / piece.length);
    for (const path of ['a.test.js', 'test_a.py', 'a_test.go', 'ATest.java', 'Makefile', 'pyproject.toml']) {
      expect(compare({ [path]: before }, { [path]: `${before}\n` })).toEqual([]);
    }
  });
});

describe('createFileClassifier', () => {
  it.each([
    [
      'test',
      'tests/helpers.py test_a.py a/b_test.go src/a.test.tsx src/__tests__/a.js test.js spec/a_spec.rb src/test/java/A.java A.Tests/B.cs a/testdata/go.mod app/tests.py',
    ],
    [
      'settings',
      'package.json a/pyproject.toml tests/conftest.py vitest.config.mts .rspec Makefile .statewright/config.json',
    ],
    [
      undefined,
      'src/contest.py latest.js src/main/java/ABTest.java spec/openapi.yaml tests/README.md src/testing.go node_modules/a/test.js package-lock.json .gitignore tests/__pycache__/a.pyc',
    ],
  ])('knows the files whose role is %s', (role, paths) => {
    for (const path of paths.split(' ')) expect(classify(path), path).toBe(role);
  });

  it("adds and takes away a repository's own globs", () => {
    const own = createFileClassifier({
      files: ['checks', '!tests/scratch/**'],
      settings: ['ci/*.sh', '!Makefile'],
    });
    expect(['checks/a.py', 'tests/a.py', 'tests/scratch/a.py', 'ci/a.sh', 'Makefile'].map(own)).toEqual([
      'test',
      'test',
      undefined,
      'settings',
      undefined,
    ]);
  });
});
