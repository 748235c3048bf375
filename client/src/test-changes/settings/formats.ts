// For each kind of settings file, the part of it that decides which tests run and how.
import { parse } from 'jsonc-parser';
import { isObject } from '../../json.ts';
import { findLanguage } from '../code/languages.ts';
import {
  isGroup,
  parseSource,
  renderNodes,
  splitStatements,
  type Grammar,
  type SyntaxNode,
} from '../code/syntax.ts';
import { listTestScripts, listTestTargets } from './scripts.ts';
import { readSections, type Setting } from './sections.ts';

/** The key of a package of a workspace. One more is no weakening. */
export const MEMBER = 'the list of packages';
export const WHOLE_FILE = 'how tests run';

type SettingsReader = (text: string, path: string) => Setting[];

const listMembers = (names: string[]): Setting[] =>
  names.map((name) => [name.startsWith('!') ? 'the excluded packages' : MEMBER, name]);

const listMatches = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match.slice(1).join(''));

const sortKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => a.localeCompare(b))) : value;

function readManifest(text: string): Setting[] {
  const parsed: unknown = parse(text);
  const manifest = isObject(parsed) ? parsed : {};
  const scripts = manifest.scripts ?? manifest.tasks;
  const commands = Object.entries(isObject(scripts) ? scripts : {}).map(([name, command]): Setting => [
    name,
    JSON.stringify(command),
  ]);
  const workspaces = JSON.stringify(manifest.workspaces ?? manifest.workspace ?? []);
  return [
    ...listTestScripts(commands).map(([name, command]): Setting => [`the ${name} script`, command]),
    ...['jest', 'mocha', 'ava', 'tap', 'vitest', 'test', 'exclude']
      .filter((key) => key in manifest)
      .map((key): Setting => [key, JSON.stringify(manifest[key], sortKeys)]),
    ...listMembers(listMatches(workspaces, /"([^"]*)"[,\]]/g)),
  ];
}

const selectSections =
  (wanted: RegExp): SettingsReader =>
  (text) =>
    readSections(text).flatMap(([key, value]): Setting[] => {
      if (key.endsWith('workspace.members')) return listMembers(value.split(' '));
      // Registering a marker selects nothing.
      return wanted.test(key) && !/\.markers$|\.$/.test(key) ? [[key, value]] : [];
    });

const GROOVY: Grammar = {
  layout: 'lines',
  comment: String.raw`//.*|/\*[^]*?(?:\*/|$)`,
  literal: `"[^"\\n]*"|'[^'\\n]*'`,
};

function readGradle(text: string): Setting[] {
  const withoutDependencies = (nodes: SyntaxNode[]): SyntaxNode[] =>
    nodes.flatMap((node, index): SyntaxNode[] => {
      if (!isGroup(node)) return [node];
      return /^(?:dependencies|plugins)$/.test(String(nodes[index - 1]))
        ? []
        : [{ ...node, nodes: withoutDependencies(node.nodes) }];
    });
  return splitStatements(withoutDependencies(parseSource(text, GROOVY)), GROOVY).flatMap(
    (statement): Setting[] => {
      const code = renderNodes(statement);
      if (statement[0] === 'include') return listMembers(listMatches(code, /"([^"]*)"/g));
      return /\b[tT]est\b|excludedTaskNames/.test(code) ? [['the test task', code]] : [];
    },
  );
}

/** Vite's settings are mostly about the build. */
function readVite(text: string): Setting[] {
  const findTestBlocks = (nodes: SyntaxNode[]): Setting[] =>
    nodes.flatMap((node, index): Setting[] => {
      if (nodes[index - 2] === 'test' && nodes[index - 1] === ':') return [['test', renderNodes([node])]];
      return isGroup(node) ? findTestBlocks(node.nodes) : [];
    });
  return findTestBlocks(parseSource(text, findLanguage('.js') ?? GROOVY));
}

const compactXml = (text: string): string => text.replace(/<!--[^]*?(?:-->|$)/g, '').replace(/\s+/g, '');

function readPom(text: string): Setting[] {
  const xml = compactXml(text).replace(/<version>[^<]*<\/version>/g, '');
  const plugins = xml
    .split(/<\/?plugin>/)
    .filter((plugin) => /(?:surefire|failsafe)-plugin.*<configuration>|<testExcludes>/.test(plugin));
  const properties = xml.match(
    /<(?:skipTests|test|groups|excludedGroups|testSourceDirectory|(?:maven\.test|surefire)\.(?!version)[\w.]+)>[^<]*/g,
  );
  return [
    ...plugins.map((plugin): Setting => ['the test plugin', plugin]),
    ...(properties ?? []).map((property): Setting => [property.slice(1).replace(/>.*/, ''), property]),
    ...listMembers(listMatches(xml, /<module>([^<]*)/g)),
  ];
}

function readDotnetProject(text: string): Setting[] {
  const pattern =
    /<(?:IsTestProject|VSTest\w+|RunSettingsFilePath|EnableDefault\w*Items|CompileRemove)[^<]*/g;
  return [
    ...(compactXml(text).match(pattern) ?? []).map((element): Setting => [WHOLE_FILE, element]),
    ...listMembers(listMatches(text, /"([^"\n]*\.[cf]sproj)"/g)),
    ...listMembers(
      listMatches(text, /"(Microsoft\.NET\.Test\.Sdk|xunit\.runner\.visualstudio|NUnit3TestAdapter)"/g),
    ),
  ];
}

/** A module in a subfolder takes that folder out of `./...`. */
const readGoModule: SettingsReader = (text, path) => [
  ...(path.includes('/') ? [[WHOLE_FILE, ''] satisfies Setting] : []),
  ...listMatches(text, /^ignore\s+(\([^)]*|.*)/gm).map((folders): Setting => ['ignore', folders]),
];

/** Every line counts, apart from comments and layout. */
export const readWholeFile: SettingsReader = (text, path) => {
  const grammar = path.endsWith('.json') ? GROOVY : findLanguage(path);
  const code = grammar
    ? renderNodes(parseSource(text, grammar))
    : text
        .replace(/^[ \t]*#(?!!).*/gm, '')
        .replace(/\s+/g, ' ')
        .trim();
  return [[WHOLE_FILE, code]];
};

const SCRIPT = String.raw`\.[cm]?[jt]sx?`;

/** Patterns match the end of a path, from a slash on. */
const FORMATS: [name: string, read: SettingsReader][] = [
  [String.raw`package\.json|deno\.jsonc?`, readManifest],
  [
    String.raw`pnpm-workspace\.yaml`,
    (text) =>
      listMembers(
        listMatches(/^packages:.*(?:\n[\s#-].*)*/m.exec(text)?.[0] ?? '', /[-[,] *["']?([^\s"',\]]+)/g),
      ),
  ],
  [
    String.raw`\.npmrc`,
    selectSections(/^(?:script-shell|node-options|if-present|workspace|ignore-scripts)$/),
  ],
  [String.raw`bunfig\.toml`, selectSections(/^(?:test\.|preload)/)],
  [String.raw`pyproject\.toml`, selectSections(/^tool\.(?:pytest|tox|.*\.(?:scripts|tasks)\.test)|pytest11/)],
  [
    String.raw`setup\.cfg|tox\.ini`,
    selectSections(/^(?:tool:)?pytest\.|^testenv.*\.(?:commands|setenv)|pytest11/),
  ],
  // Even an empty one takes the place of the settings in pyproject.toml.
  [
    String.raw`\.?pytest\.(?:ini|toml)`,
    (text, path) => [[WHOLE_FILE, ''], ...selectSections(/./)(text, path)],
  ],
  [
    String.raw`Cargo\.toml`,
    selectSections(
      /^(?:lib|bin|test)\.(?:test|doctest|harness|required-features)$|^package\.autotests|^workspace\.(?:exclude|default-members)|^features\.default|^profile\.(?:test|dev)\.(?:debug-assertions|overflow-checks)/,
    ),
  ],
  [String.raw`\.cargo/config(?:\.toml)?`, selectSections(/^(?:alias|env)\.|\.(?:runner|rustflags)$/)],
  [String.raw`go\.mod`, readGoModule],
  [String.raw`(?:GNUm|[Mm])akefile|[Jj]ustfile`, listTestTargets],
  [String.raw`pom\.xml`, readPom],
  [String.raw`(?:build|settings)\.gradle(?:\.kts)?`, readGradle],
  [String.raw`[^/]*\.(?:[cf]sproj|slnx?)|Directory\.Build\.(?:props|targets)`, readDotnetProject],
  [String.raw`vite\.config${SCRIPT}`, readVite],
  [
    [
      String.raw`(?:jest|vitest|ava|karma|playwright)[.-](?:[\w.-]*\.)?(?:config|conf|workspace|setup)(?:\.[\w.]+)|setupTests${SCRIPT}`,
      String.raw`\.mocharc[\w.]*|mocha\.opts|\.taprc|node\.config\.json|turbo\.json|__mocks__/.*`,
      String.raw`conftest\.py|noxfile\.py|(?:site|user)customize\.py`,
      String.raw`go\.work|\.config/nextest\.toml|\.rspec(?:-local)?|[^/]*\.runsettings|xunit\.runner\.json`,
      String.raw`mvnw|gradlew|\.mvn/(?:maven|jvm)\.config|junit-platform\.properties`,
      String.raw`(?:run[-_]?)?tests?\.sh|run[-_]?tests?\.\w+|scripts?/test(?:\.\w+)?|\.statewright/config\.json`,
    ].join('|'),
    readWholeFile,
  ],
];

/** `python -m pytest` would run such a file in place of the runner. */
const SHADOWS_RUNNER = /^(?:src\/)?(?:_?pytest|unittest|pluggy)(?:\.py|\/__(?:init|main)__\.py)$/;

const READERS = FORMATS.map(([name, read]) => ({ pattern: new RegExp(`(?:^|/)(?:${name})$`), read }));

export const findSettingsReader = (path: string): SettingsReader | undefined =>
  SHADOWS_RUNNER.test(path) ? readWholeFile : READERS.find(({ pattern }) => pattern.test(path))?.read;
