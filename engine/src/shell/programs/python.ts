import { ParsedArguments } from '../arguments.ts';
import type { Program, ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { analyzeSource } from './interpreters.ts';
import {
  defineSubcommands,
  defineFormatter,
  defineLauncher,
  defineLinter,
  defineTable,
  defineTaskRunner,
} from './table.ts';

const MODULES = defineTable({
  'json.tool': {
    valued: '--indent',
    role: 'filter',
    inspect: (analyzer, { operands }) =>
      operands.slice(1).forEach((path) => analyzer.addFileOperation('write', path)),
  },
  'site platform sysconfig this tokenize ast dis tabnanny': 'read',
  'venv ensurepip lib2to3 zipapp zipfile tarfile gzip': 'edit',
  'timeit code asyncio sqlite3': 'inline',
  'pdb cProfile profile trace runpy': 'script',
});

const VALUED = '-c -m -W -X --check-hash-based-pycs';

function analyzePython(analyzer: ProgramAnalyzer, { words }: ParsedArguments): void {
  // Everything after `-m NAME` belongs to the module.
  const at = words.findIndex((word) => /^-[bBdEiIOPqsSuv]*m/.test(word));
  const own = new ParsedArguments(at < 0 ? words : words.slice(0, at), { valued: VALUED, ordered: true });
  if (at < 0 || own.operands.length > 0 || own.has('-c')) return analyzeSource(analyzer, own, '-c');
  const attached = (words[at] ?? '').replace(/^-[^m]*m/, '');
  const [name = '', ...rest] = attached ? [attached, ...words.slice(at + 1)] : words.slice(at + 1);
  const module = MODULES.get(name);
  if (module) return analyzer.applyProgram(module, rest);
  // Importing may leave caches behind, but pip's listings are asked for all day and leave none in the project.
  const describesItself = analyzer.isKnownProgram(name) && /^--(?:help|version)$/.test(rest.join(' '));
  if (name !== 'pip' && !describesItself) analyzer.addEffect('run');
  analyzer.runCommand([name, ...rest]);
}

const PIP = defineSubcommands(
  {
    'list show freeze check inspect help debug': { does: 'read', options: { '--log': 'write' } },
    'index search': 'network',
    'config cache': defineSubcommands({ 'list get dir info': 'read' }, { otherwise: 'edit' }),
    tree: 'read',
  },
  { otherwise: 'edit', valued: '--python --proxy --cache-dir --log', options: { '--log': 'writes value' } },
);

const UV_VALUED = `--with --with-editable --with-requirements --from -p --python --package --project --directory --extra
  --group --only-group --no-group --env-file --index --index-url -i --config-file --cache-dir -w`;

const RUN = defineLauncher(`${UV_VALUED} --name --prefix --cwd -e --spec`, {
  options: { '--directory --cwd': 'enters value' },
  inspect(analyzer, args) {
    if (args.operands[0] === '-') analyzer.addEffect('inline');
    else if (args.has('-m --module')) analyzer.runCommand(['python', '-m', ...args.operands]);
    else analyzer.runPackage(args);
  },
});

const definePackageManager = (rows: Record<string, Program> = {}): ProgramSpec =>
  defineSubcommands(
    {
      run: RUN,
      'show list info help about graph': 'read',
      'check build test search outdated activate shell': 'run',
      'publish upload': 'publish',
      'env python': defineSubcommands({ 'list info find dir show': 'read' }, { otherwise: 'edit' }),
      version: { operands: 'edit', options: { '--bump': 'edit' } },
      ...rows,
    },
    { otherwise: 'edit', valued: `${UV_VALUED} -C`, options: { '--directory -C': 'enters value' } },
  );

const RUFF_VALUED =
  '--config --select --ignore --extend-select --exclude --line-length --target-version --output-format -o --output-file';
const RUFF_CHECK: ProgramSpec = {
  does: 'run',
  valued: RUFF_VALUED,
  options: { '--fix --fix-only --add-noqa': 'formats operands', '-o --output-file': 'writes value' },
};

export const PYTHON = defineTable({
  'python pypy py ipython': { ordered: true, transparent: true, inspect: analyzePython },
  pip: PIP,
  uv: definePackageManager({
    pip: PIP,
    tool: defineSubcommands({ run: RUN, 'list dir': 'read' }, { otherwise: 'edit' }),
    'tree export': {
      does: 'run',
      valued: '-o --output-file',
      options: { '-o --output-file': 'writes value' },
    },
    lock: { does: 'edit', unless: { '--check --dry-run': 'run' } },
  }),
  uvx: RUN,
  'poetry pipenv pdm hatch rye pixi pipx flit': definePackageManager(),
  'conda mamba micromamba': definePackageManager({ run: defineLauncher('-n --name -p --prefix --cwd') }),
  'pytest py.test': {
    does: 'run',
    valued: '-k -m -p -c -o -W --basetemp',
    options: { '--snapshot-update --inline-snapshot --force-regen': 'edit' },
    inspect: (analyzer, args) =>
      args.values('--basetemp').forEach((folder) => analyzer.addFileOperation('remove', folder)),
  },
  'unittest mypy pyright basedpyright ty pylint flake8 pyflakes pycodestyle pydocstyle bandit vulture radon yamllint sphinx-build py_compile compileall':
    'run',
  'tox nox invoke inv poe': defineTaskRunner(),
  coverage: defineSubcommands({
    run: {
      does: 'run',
      ordered: true,
      transparent: true,
      valued: '--source --rcfile --include --omit --data-file',
      inspect: (analyzer, args) =>
        analyzer.runCommand(['python', ...(args.has('-m --module') ? ['-m'] : []), ...args.operands]),
    },
  }),
  ruff: defineSubcommands(
    {
      check: RUFF_CHECK,
      format: defineFormatter('--check --diff', RUFF_VALUED),
      'version rule config linter help': 'read',
    },
    { otherwise: RUFF_CHECK, valued: '--config', options: { '--fix': 'edit' } },
  ),
  black: defineFormatter(
    '--check --diff -c --code',
    '-l --line-length -t --target-version --config --exclude --include -c --code',
  ),
  isort: defineFormatter(
    '-c --check --check-only --diff',
    '--profile -l --line-length --settings-path -s --skip',
  ),
  'autopep8 yapf autoflake docformatter': defineLinter('-i --in-place', '--style --max-line-length'),
  'codespell typos 2to3': defineLinter('-w --write-changes --write'),
  'pyupgrade pip-compile pip-sync virtualenv cookiecutter bumpversion bump2version': 'edit',
  'pre-commit': defineSubcommands(
    {
      'install uninstall init-templatedir': {
        inspect: (analyzer) => analyzer.addFileOperation('alter', '.git/hooks'),
      },
    },
    { otherwise: 'edit', bare: 'edit' },
  ),
  twine: defineSubcommands({ 'upload register': 'publish' }),
  maturin: defineSubcommands({ 'publish upload': 'publish', 'develop new init': 'edit' }),
  mkdocs: defineSubcommands({ 'gh-deploy': 'publish', new: 'edit' }),
  alembic: defineSubcommands(
    { 'current history heads show check branches': 'run', downgrade: 'destroy' },
    { otherwise: 'edit', valued: '-c -n -x' },
  ),
  'django-admin': defineSubcommands(
    { 'test check showmigrations runserver': 'run', flush: 'destroy', shell: 'inline' },
    { otherwise: 'edit' },
  ),
  jupyter: 'script',
});
