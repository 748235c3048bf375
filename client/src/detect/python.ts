import { posix } from 'node:path';
import { asObject, listStrings, parseToml } from '../tasks/task.ts';
import {
  quotePath,
  runIn,
  suiteInPackage,
  type Detector,
  type Ecosystem,
  type FoundPackage,
  type FoundSuite,
} from './found-suite.ts';
import { findEnclosing, isWithin, type ProjectFiles } from './project-files.ts';

const PYTHON: Ecosystem = {
  name: 'python',
  extensions: ['py', 'pyi', 'pyx'],
  programs: /\b(?:pytest|unittest|manage\.py|tox|nox|hatch|ruff|flake8|pylint|mypy|pyright|ty)\b/,
};

const PROJECT_FILE =
  /pyproject\.toml|setup\.(?:py|cfg)|pytest\.ini|tox\.ini|manage\.py|Pipfile|requirements\.txt/;
const SETTINGS_FILES = [
  'pyproject.toml',
  'setup.cfg',
  'tox.ini',
  'pytest.ini',
  'setup.py',
  'Pipfile',
  'requirements.txt',
  'requirements-dev.txt',
];
const TEST_FILE = /(?:^|\/)(?:test_[^/]*|[^/]*_test|tests)\.py$/;
const LAUNCHERS = {
  'uv.lock': 'uv run',
  'poetry.lock': 'poetry run',
  'pdm.lock': 'pdm run',
  Pipfile: 'pipenv run',
};
const MAX_SAMPLED_TESTS = 20;

interface PythonProject extends FoundPackage {
  testFiles: string[];
  /** The text of all its settings files. */
  settings: string;
  /** pytest's `testpaths`, from the project root. */
  collects: string[];
}

/** A tool's command in the project's environment, followed by the bare command. */
function launch(files: ProjectFiles, folder: string, command: string): string[] {
  // A workspace's lock file is at its top.
  const [, launcher] =
    Object.entries(LAUNCHERS).find(([lock]) => files.has(folder, lock) || files.has('.', lock)) ?? [];
  if (launcher) return [`${launcher} ${command}`, command];
  const [program] = command.split(' ');
  const environment = ['.venv', 'venv'].find((name) => files.has(folder, `${name}/bin/${program}`));
  return environment ? [`${environment}/bin/${command}`, command] : [command];
}

function readCollectedPaths(files: ProjectFiles, folder: string): string[] {
  const pytest = asObject(asObject(parseToml(files.read(folder, 'pyproject.toml')).tool).pytest);
  const ini = ['pytest.ini', 'tox.ini', 'setup.cfg'].map((name) => files.read(folder, name) ?? '').join('\n');
  const listed = [
    ...listStrings(asObject(pytest.ini_options).testpaths ?? pytest.testpaths),
    ...listStrings(/^testpaths\s*[=:](.*(?:\r?\n[ \t]+.*)*)/m.exec(ini)?.[1]),
  ];
  // A glob is cut back to the folder in which it starts.
  const paths = (listed.join(' ').match(/[^\s"']+/g) ?? []).map((path) => path.replace(/[^/]*\*.*/, ''));
  // Where none of them exists, pytest searches the whole folder.
  return (files.has(folder, ...paths) ? paths : ['.']).map((path) =>
    posix.join(folder, path).replace(/\/$/, ''),
  );
}

function listProjects(files: ProjectFiles): PythonProject[] {
  const folders = [...new Set(['.', ...files.listProjectFolders(PROJECT_FILE)])];
  const tests = files.list(TEST_FILE);
  return folders.flatMap((folder): PythonProject[] => {
    const collects = readCollectedPaths(files, folder);
    const testFiles = tests.filter(
      (path) => findEnclosing(folders, path) === folder && collects.some((top) => isWithin(top, path)),
    );
    if (testFiles.length === 0 && !files.has(folder, 'pyproject.toml', 'setup.py', 'pytest.ini')) return [];
    const settings = SETTINGS_FILES.map((name) => files.read(folder, name) ?? '').join('\n');
    // With `python_files` or doctests, pytest also runs files that do not look like tests.
    const hasOtherTests = /^\s*python_files\b|--doctest-modules/m.test(settings);
    const untested = testFiles.length === 0 && !hasOtherTests;
    return [
      {
        ecosystem: PYTHON,
        folder,
        untested,
        testFiles: hasOtherTests ? collects : testFiles,
        settings,
        collects,
      },
    ];
  });
}

/** pytest runs unittest's tests too, but unittest would pass over plain test functions. */
function listTestCommands(files: ProjectFiles, { folder, settings, testFiles }: PythonProject): string[] {
  const pytest = [
    ...launch(files, folder, 'pytest'),
    ...(/^\[(?:testenv|tool\.tox)\b/m.test(settings) ? ['tox'] : []),
  ];
  if (/\bpytest\b/.test(settings) || files.has(folder, 'conftest.py', 'tests/conftest.py')) return pytest;
  if (files.has(folder, 'manage.py')) return launch(files, folder, 'python manage.py test');
  const usesUnittest = (path: string): boolean => {
    const text = files.read('.', path) ?? '';
    return /\bunittest\b/.test(text) && !/^(?:async )?def test|\bpytest\b/m.test(text);
  };
  if (!testFiles.slice(0, MAX_SAMPLED_TESTS).every(usesUnittest)) return pytest;
  const start = ['tests', 'test'].find((name) =>
    testFiles.some((path) => isWithin(posix.join(folder, name), path)),
  );
  const inStart = start ? [`discover -s ${start}`, `discover ${start}`] : [];
  const fromTop = !start || files.has(folder, `${start}/__init__.py`) ? ['', 'discover'] : [];
  const unittest = [...fromTop, ...inStart].flatMap((words) =>
    launch(files, folder, `python3 -m unittest ${words}`.trim()),
  );
  return testFiles.length > 0 ? [...unittest, ...pytest] : [...pytest, ...unittest];
}

function listLintCommands(files: ProjectFiles, { folder, settings }: PythonProject): string[] {
  if (/^\[tool\.ruff\b/m.test(settings) || files.has(folder, 'ruff.toml', '.ruff.toml'))
    return ['ruff check .', 'ruff check'];
  return /^\[flake8\]/m.test(settings) || files.has(folder, '.flake8') ? ['flake8', 'flake8 .'] : [];
}

function listTypeCommands(files: ProjectFiles, { folder, settings }: PythonProject): string[] {
  if (/^\[(?:tool\.)?mypy\]/m.test(settings) || files.has(folder, 'mypy.ini', '.mypy.ini')) {
    const namesItsFiles = /^(?:files|packages)\s*=/m.test(
      /^\[(?:tool\.)?mypy\]([^]*?)(?:^\[|$(?![^]))/m.exec(
        `${settings}\n${files.read(folder, 'mypy.ini') ?? ''}`,
      )?.[1] ?? '',
    );
    return [...(namesItsFiles ? ['mypy'] : []), ...(files.has(folder, 'src') ? ['mypy src'] : []), 'mypy .'];
  }
  return /^\[tool\.pyright\]/m.test(settings) || files.has(folder, 'pyrightconfig.json') ? ['pyright'] : [];
}

function findTestSuite(files: ProjectFiles, project: PythonProject, all: PythonProject[]): FoundSuite {
  const { folder, collects } = project;
  const own = listTestCommands(files, project);
  // pytest also collects the packages below its own, and can be pointed at a package from the root.
  const isPytest = own[0]?.endsWith('pytest');
  const below = all.filter(
    (other) => other !== project && collects.some((top) => isWithin(top, other.folder)),
  );
  const fromRoot =
    folder === '.' ? [] : [`pytest ${quotePath(folder)}`, ...(all.length === 1 ? ['pytest'] : [])];
  return {
    check: 'tests',
    commands: [
      ...runIn(folder, isPytest && below.length > 0 ? launch(files, folder, 'pytest') : own),
      ...(isPytest ? fromRoot : []),
    ],
    packages: [project, ...(isPytest ? below : [])],
  };
}

export const detectPython: Detector = (files) =>
  listProjects(files).flatMap((project, _, all) => {
    const found = { ecosystem: PYTHON, folder: project.folder };
    const launchAll = (commands: string[]): string[] =>
      commands.flatMap((one) => launch(files, project.folder, one));
    return [
      findTestSuite(files, project, all),
      ...suiteInPackage('lint', found, launchAll(listLintCommands(files, project))),
      ...suiteInPackage('typecheck', found, launchAll(listTypeCommands(files, project))),
    ];
  });
