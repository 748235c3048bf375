import {
  readGoImport,
  readJavaScriptImport,
  readPathImport,
  readPythonImport,
  readRubyImport,
  type ImportReader,
} from './imports.ts';
import type { Grammar } from './syntax.ts';

export interface Language extends Grammar {
  extension: RegExp;
  /** The files that runners take tests from by default. */
  testFile: RegExp;
  readImport: ImportReader;
  /** Matches the shape of a statement that holds tests, such as a class or a `describe`. */
  suite: RegExp;
  /** Matches a suite's header, with its name as `_`, if it does nothing but group tests. */
  plainSuite: RegExp;
  /** Matches the shape of a statement that defines a name, and captures the name. */
  definition: RegExp;
  /** Matches the head (all but the body) of a test. */
  test: RegExp;
  /** Matches the head of a definition that acts on the tests around it without their asking. */
  setUp: RegExp;
  /** Matches new code that acts on the tests of other files too. */
  global?: RegExp;
  /** Matches a statement that may be added without acting on the tests around it. */
  harmless?: RegExp;
  /** Matches a statement that may also change or go. */
  ignored?: RegExp;
}

const DOUBLE_QUOTED = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"`;
const SINGLE_QUOTED = DOUBLE_QUOTED.replaceAll('"', "'");
const TRIPLE_QUOTED = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)`;
const CHARACTER = String.raw`'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'`;
const BACKTICKED = String.raw`\x60[^\x60\\]*(?:\\[^][^\x60\\]*)*\x60`;
const REGEX = String.raw`/(?<=(?:[(,=:\[!&|?~]|=>|return)\s{0,40}/)(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}/`;
const BLOCK_COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const SLASH_COMMENT = `//.*|${BLOCK_COMMENT}`;

const python: Language = {
  extension: /\.py$/,
  testFile: /(?:^|\/)(?:test[^/]*|[^/]*_test)\.py$/,
  layout: 'indentation',
  // A docstring counts as a comment. Its doctests are compared apart.
  comment: String.raw`#.*|(?=r?["']{3})(?<=(?:^|\n\n|[\w)\]]:[ \t]*(?:#.*)?\n|^#.*\n)[ \t]*)r?(?:${TRIPLE_QUOTED})`,
  literal: `[rbfuRBFU]{0,2}(?:${TRIPLE_QUOTED}|${DOUBLE_QUOTED}|${SINGLE_QUOTED})`,
  readImport: readPythonImport,
  suite: /(?:^| )class \w+ (?:\(\) )?: \{\}$/,
  plainSuite: /^class Test_ :|^class (?:Test)?_ \( (?:unittest \. )?TestCase \)/,
  definition: /(?:^| )(?:def|class) (\S+)|^(\w+) (?:: [^=]+ )?= /,
  test: /^(?!.*\bfixture\b)(?:.* )?def test/s,
  setUp:
    /\bautouse = True|\bdef (?:(?:async)?[sS]et_?[uU]p|tear_?[dD]own|pytest_|load_tests|(?:run|fail\w*|assert(?:Equal|True|False|Raises|In|Is)) \( self)|^(?:pytestmark|pytest_plugins|collect_ignore\w*|__test__|__unittest_skip__|failureException) /,
  global:
    /^(?:sys \. (?:exit|modules \[)|os \. _exit|pytest \. exit|atexit \.|def load_tests|pytest_plugins )/,
  harmless: /^try : : (?:from|import) /,
  ignored: /^(?:if (?:__name__ ==|TYPE_CHECKING)|pass$)/,
};

const javascript: Language = {
  extension: /\.[cm]?[jt]sx?$/,
  testFile: /[._](?:test|spec)\.[cm]?[jt]sx?$/,
  layout: 'lines',
  comment: `^#!.*|${SLASH_COMMENT}`,
  literal: `${DOUBLE_QUOTED}|${SINGLE_QUOTED}|${BACKTICKED}|${REGEX}`,
  readImport: readJavaScriptImport,
  suite: /^(?:await )?(?:test \. )?[xf]?(?:describe|suite|context) [.(]/,
  plainSuite: /^(?:describe|suite|context) \( _ , (?:async )?(?:\( \) =>|function \( \)) \{ \} \)$/,
  definition:
    /^(?:export )?(?:default |declare |async )*(?:function(?: \*)?|class|const|let|var|type|interface|enum) (\S+)/,
  test: /^(?:await )?(?:\w+ \. )?(?:[xf]?it|x?test|specify) [.(]/,
  setUp: /^(?:const|let|var) [^>]*? = (?:\w+ \. )*(?:spyOn|stub|method|replace\w*|useFakeTimers) \(/,
  global:
    /(?:^| )(?:(?:it|test|describe|suite|context) (?:\. \w+ )?\. only|fit \( "|fdescribe \()|^(?:Deno \. )?(?:it|test) \(.{0,200}? only : true|^process \. exit|^before(?:Each)? .* this \. skip/s,
  harmless:
    /^(?:module \. )?exports |^after(?:Each|All)? \(|^beforeEach \( \( \) => (?:\{ )?\w+ \. clearAllMocks \( \) (?:\} )?\)$/,
  ignored: /^"use strict"$|^(?:module \. exports =|export) \{ [\w ,]*\}$/,
};

const go: Language = {
  extension: /\.go$/,
  testFile: /(?:^|\/)[^_./][^/]*(?<!_(?:windows|darwin|plan9|js|wasm|arm|386))_test\.go$/,
  layout: 'lines',
  // Build tags and the expected output of an example are comments that count.
  comment: String.raw`//(?!go:build| \+build| ?(?:Unordered o|O)utput:).*|${BLOCK_COMMENT}`,
  literal: String.raw`//.*utput:.*(?:\n[ \t]*//.*)*|//.*|${DOUBLE_QUOTED}|${CHARACTER}|\x60[^\x60]*\x60`,
  readImport: readGoImport,
  suite: /^$/,
  plainSuite: /^$/,
  definition: /^(?:func(?: \(\))?|var|const|type) (\S+)/,
  test: /^func (?:\( [^)]* \) )?(?:Test(?!Main )|Example|Fuzz)/,
  setUp: /^func (?:\( [^)]* \) )?(?:TestMain|init|Setup(?:Test|Suite)) /,
  global: /^func (?:TestMain|init) /,
};

const rust: Language = {
  extension: /\.rs$/,
  testFile: /(?:^|\/)(?:src\/.*|tests\/[^/]*)\.rs$/,
  layout: 'semicolons',
  comment: SLASH_COMMENT,
  literal: String.raw`b?r(?<hashes>#*)"[^]*?(?:"\k<hashes>|$)|"[^"\\]*(?:\\[^][^"\\]*)*"|${CHARACTER}`,
  readImport: readPathImport,
  suite: /(?:^| )mod \w+ \{\}$/,
  plainSuite: /^(?:# \[ cfg \( test \) \] )?(?:pub )?mod _/,
  definition: /(?:^| )(?:fn|struct|enum|trait|type|const(?! fn)|static|mod|macro_rules !) (\w+)/,
  test: /# \[ (?:\w+ :: )?(?:test|rstest|test_case)\b/,
  setUp: /^macro_rules ! assert|# \[ ctor/,
  harmless: /^(?:impl |extern crate |# ! \[ (?:allow|warn|deny) |\w+ ! [({])/,
};

/** Java, Kotlin and C#, which all mark their tests with annotations. */
const annotated: Language = {
  extension: /\.(?:java|kt|cs)$/,
  testFile: /(?:(?:^|\/)Test\w*|Tests?|TestCase)\.(?:java|kt)$|\.cs$/,
  layout: 'semicolons',
  comment: `${SLASH_COMMENT}|#(?:region|endregion).*`,
  literal: `${TRIPLE_QUOTED}|@"(?:[^"]|"")*"|${DOUBLE_QUOTED}|${CHARACTER}`,
  readImport: readPathImport,
  suite: /(?:^| )(?<!\. |: )(?:class|namespace) \w.* \{\}$/,
  plainSuite: /^(?:@ Nested |\[ Test\w+ \] )?(?:public )?(?:class (?:Test)?_ \{|namespace )/,
  definition: /(?<!@ )\b(\w+) (?:=|\(\)(?: (?:\{\}|=>|throws|:)|$))|(\w+)(?: \{\})?$/,
  test: /@ (?:\w+ \. )*(?:Parameterized|Repeated)?Test\b|\[ (?:Fact|Theory|Test|TestCase|(?:Data)?TestMethod)\b|\bvoid test/,
  setUp:
    /@ (?:Before|After|Rule|ClassRule|RegisterExtension|Mock\w*Bean)|\[ (?:\w*SetUp|\w+Initialize|assembly)\b|^static \{/,
};

const ruby: Language = {
  extension: /\.rb$/,
  testFile: /(?:_spec|_test|\/test_[^/]*)\.rb$/,
  layout: 'indentation',
  comment: '#.*',
  literal: `${DOUBLE_QUOTED}|${SINGLE_QUOTED}|${REGEX}`,
  readImport: readRubyImport,
  suite: /^(?:RSpec \. )?(?:[xf]?(?:describe|context)|feature|shared_examples\w*|class|module) .*\{\}$/,
  plainSuite: /^(?:RSpec \. )?(?:describe|context) _ do/,
  definition: /^def (\w+)|^([A-Z]\w*) = |^(let|subject) /,
  test: /^(?:[xf]?it|specify|scenario|example|test|it_behaves_like|include_examples) |^def test_/,
  setUp: /^(?:let !|subject [{d]|def setup)/,
  global: /^(?:fit|fdescribe|fcontext|exit|RSpec \. configure)\b|^[^\n]{0,200}?(?:, : focus|focus : true)/,
};

const LANGUAGES = [
  python,
  javascript,
  go,
  rust,
  { ...annotated, extension: /\.kt$/, layout: 'lines' as const },
  annotated,
  ruby,
];

export const findLanguage = (path: string): Language | undefined =>
  LANGUAGES.find(({ extension }) => extension.test(path));
