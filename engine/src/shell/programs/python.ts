import type { Call } from '../call.ts';
import { Arguments } from '../options.ts';
import { describeSource } from './interpreters.ts';
import { family, formatter, launcher, linter, table, tasks, type Program, type Spec } from './table.ts';

const MODULES = table({
  'json.tool': {
    valued: '--indent',
    role: 'filter',
    inspect: (call, { operands }) => operands.slice(1).forEach((path) => call.touch('write', path)),
  },
  'site platform sysconfig this tokenize ast dis tabnanny': 'read',
  'venv ensurepip lib2to3 zipapp zipfile tarfile gzip': 'edit',
  'timeit code asyncio sqlite3': 'inline',
  'pdb cProfile profile trace runpy': 'script',
});

const VALUED = '-c -m -W -X --check-hash-based-pycs';

function python(call: Call, { words }: Arguments): void {
  // Everything after `-m NAME` belongs to the module.
  const at = words.findIndex((word) => /^-[bBdEiIOPqsSuv]*m/.test(word));
  const own = new Arguments(at < 0 ? words : words.slice(0, at), { valued: VALUED, ordered: true });
  if (at < 0 || own.operands.length > 0 || own.has('-c')) return describeSource(call, own, '-c');
  const attached = (words[at] ?? '').replace(/^-[^m]*m/, '');
  const [name = '', ...rest] = attached ? [attached, ...words.slice(at + 1)] : words.slice(at + 1);
  const module = MODULES.get(name);
  if (module) return call.follow(module, rest);
  // Importing may leave caches behind, but pip's listings are asked for all day and leave none in the project.
  if (name !== 'pip') call.does('run');
  call.run([name, ...rest]);
}

const PIP = family(
  {
    'list show freeze check inspect help debug': { does: 'read', options: { '--log': 'write' } },
    'index search': 'network',
    'config cache': family({ 'list get dir info': 'read' }, { otherwise: 'edit' }),
    tree: 'read',
  },
  { otherwise: 'edit', valued: '--python --proxy --cache-dir --log', options: { '--log': 'writes value' } },
);

const UV_VALUED = `--with --with-editable --with-requirements --from -p --python --package --project --directory --extra
  --group --only-group --no-group --env-file --index --index-url -i --config-file --cache-dir -w`;

const RUN = launcher(`${UV_VALUED} --name --prefix --cwd -e --spec`, {
  options: { '--directory --cwd': 'enters value' },
  inspect(call, args) {
    if (args.operands[0] === '-') call.does('inline');
    else if (args.has('-m --module')) call.run(['python', '-m', ...args.operands]);
    else call.launch(args);
  },
});

const manager = (rows: Record<string, Program> = {}): Spec =>
  family(
    {
      run: RUN,
      'show list info help about graph': 'read',
      'check build test search outdated activate shell': 'run',
      'publish upload': 'publish',
      'env python': family({ 'list info find dir show': 'read' }, { otherwise: 'edit' }),
      version: { operands: 'edit', options: { '--bump': 'edit' } },
      ...rows,
    },
    { otherwise: 'edit', valued: `${UV_VALUED} -C`, options: { '--directory -C': 'enters value' } },
  );

const RUFF_VALUED =
  '--config --select --ignore --extend-select --exclude --line-length --target-version --output-format -o --output-file';
const RUFF_CHECK: Spec = {
  does: 'run',
  valued: RUFF_VALUED,
  options: { '--fix --fix-only --add-noqa': 'formats operands', '-o --output-file': 'writes value' },
};

export const PYTHON = table({
  'python pypy py ipython': { ordered: true, inspect: python },
  pip: PIP,
  uv: manager({
    pip: PIP,
    tool: family({ run: RUN, 'list dir': 'read' }, { otherwise: 'edit' }),
    'tree export': {
      does: 'run',
      valued: '-o --output-file',
      options: { '-o --output-file': 'writes value' },
    },
    lock: { does: 'edit', unless: { '--check --dry-run': 'run' } },
  }),
  uvx: RUN,
  'poetry pipenv pdm hatch rye pixi pipx flit': manager(),
  'conda mamba micromamba': manager({ run: launcher('-n --name -p --prefix --cwd') }),
  'pytest py.test': {
    does: 'run',
    valued: '-k -m -p -c -o -W --basetemp',
    options: { '--snapshot-update --inline-snapshot --force-regen': 'edit' },
    inspect: (call, args) => args.values('--basetemp').forEach((folder) => call.touch('remove', folder)),
  },
  'unittest mypy pyright basedpyright ty pylint flake8 pyflakes pycodestyle pydocstyle bandit vulture radon yamllint sphinx-build':
    'run',
  'tox nox invoke inv': tasks(),
  coverage: family({
    run: {
      does: 'run',
      ordered: true,
      valued: '--source --rcfile --include --omit --data-file',
      inspect: (call, args) =>
        call.run(['python', ...(args.has('-m --module') ? ['-m'] : []), ...args.operands]),
    },
  }),
  ruff: family(
    {
      check: RUFF_CHECK,
      format: formatter('--check --diff', RUFF_VALUED),
      'version rule config linter help': 'read',
    },
    { otherwise: RUFF_CHECK, valued: '--config', options: { '--fix': 'edit' } },
  ),
  black: formatter(
    '--check --diff -c --code',
    '-l --line-length -t --target-version --config --exclude --include -c --code',
  ),
  isort: formatter('-c --check --check-only --diff', '--profile -l --line-length --settings-path -s --skip'),
  'autopep8 yapf autoflake docformatter': linter('-i --in-place', '--style --max-line-length'),
  'codespell typos 2to3': linter('-w --write-changes --write'),
  'pyupgrade pip-compile pip-sync virtualenv cookiecutter bumpversion bump2version': 'edit',
  'pre-commit': family(
    { 'install uninstall init-templatedir': { inspect: (call) => call.touch('alter', '.git/hooks') } },
    { otherwise: 'edit', bare: 'edit' },
  ),
  twine: family({ 'upload register': 'publish' }),
  maturin: family({ 'publish upload': 'publish', 'develop new init': 'edit' }),
  mkdocs: family({ 'gh-deploy': 'publish', new: 'edit' }),
  alembic: family(
    { 'current history heads show check branches': 'run', downgrade: 'destroy' },
    { otherwise: 'edit', valued: '-c -n -x' },
  ),
  'django-admin': family(
    { 'test check showmigrations runserver': 'run', flush: 'destroy', shell: 'inline' },
    { otherwise: 'edit' },
  ),
  jupyter: 'script',
});
