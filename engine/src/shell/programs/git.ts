import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { GLOB, ANY_TEXT, isKnown } from '../words.ts';
import { MOVE } from './files.ts';
import { defineSubcommands, defineTable } from './table.ts';

const CHANGES_CONFIG: ProgramSpec = {
  inspect: (analyzer) =>
    analyzer.addEffect(
      'forbidden',
      "changes git's configuration, which can run programs",
      'Ask the user to do it, or use `git -c` for one command.',
    ),
};

const HISTORY: ProgramSpec = {
  does: 'read',
  valued: '--output -S -G -L -n -I --grep --author --committer --since --until --after --before',
  attached: '-U -M -C -B -O',
  options: { '--output': 'writes value' },
};

/** Settings that name a program, and those that are known to name none. */
const COMMAND_SETTING =
  /^(?:core\.(?:pager|editor|sshcommand|askpass)|pager\..*|sequence\.editor|diff\.external|.*\.(?:textconv|command|cmd|clean|smudge|process|program|driver))$/;
const PLAIN_SETTING =
  /^(?:(?:color|user|author|committer|advice|log|status|grep|blame|column|i18n|init|format|pretty|safe|pull|push|rebase|merge|commit|tag|branch|diff|gc|fetch)\.|core\.(?:quotepath|abbrev|autocrlf|eol|safecrlf|filemode|ignorecase|whitespace|longpaths)$)/;

function analyzeSettings(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  for (const setting of args.values('-c')) {
    const [key = '', ...rest] = setting.split('=');
    const [name, value] = [key.toLowerCase(), rest.join('=')];
    if (COMMAND_SETTING.test(name)) analyzer.runConfiguredCommand(value);
    else if (name === 'core.hookspath') analyzer.addEffect('run');
    else if (!PLAIN_SETTING.test(name) && value !== 'false' && value !== '')
      analyzer.addEffect('opaque', 'sets a git option that could run a program');
  }
}

const DISCARDS = 'discards uncommitted changes';
/** Git alone knows whether a word is a branch or a path, so this goes by how it looks. */
const LOOKS_LIKE_PATH =
  /^[.:/\ufdd4-\ufdd7]|\/$|\.(?!x$)[a-z]\w*$|^(?:src|lib|tests?|app|pkg|cmd|internal|packages|scripts|crates|data)(?:\/|$)|^docs$|(?:^|\/)(?:Makefile|Dockerfile|Gemfile|LICENSE|README)$/;

function analyzeCheckout(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  const { operands, separator } = args;
  const creates = args.has('-b -B --orphan');
  const isPath = (word: string): boolean => LOOKS_LIKE_PATH.test(word) || word.includes(GLOB);
  const afterSeparator = separator !== undefined && separator < operands.length;
  if (afterSeparator || operands.length > 1 || (!creates && operands.some(isPath)))
    analyzer.addEffect('destroy', DISCARDS, 'To change branch, use `git switch`.');
  else if (!creates && !operands.every(isKnown))
    analyzer.addEffect('destroy', 'may name files to overwrite', 'Use `git switch`.');
  else analyzer.addEffect(creates && operands.length === 0 ? 'ref' : 'edit');
}

function analyzeConfig(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  const [first = '', ...rest] = args.operands;
  const writes = args.has(
    '--add --unset --unset-all --replace-all --rename-section --remove-section -e --edit',
  );
  const asks = args.surelyHas('--get --get-all --get-regexp --get-urlmatch --get-color -l --list');
  const reads =
    asks || first === 'get' || first === 'list' || (rest.length === 0 && first !== 'edit' && isKnown(first));
  if (writes || !reads) analyzer.applyProgram(CHANGES_CONFIG, []);
}

/** Ignored files include a host's local settings, so these forms count as removals of what they name. */
function analyzeClean(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  if (args.surelyHas('-n --dry-run')) return;
  for (const path of args.operands.length === 0 && args.has('-x -X') ? ['.'] : args.operands)
    if (path !== '.' || args.has('-x -X')) analyzer.addFileOperation('remove', path);
}

const LISTS = '-l --list --contains --no-contains --merged --no-merged --points-at';
const runOperands = (analyzer: ProgramAnalyzer, { operands }: ParsedArguments): void =>
  analyzer.runScript(operands.join(' ') || ANY_TEXT);

const COMMANDS = {
  [`status rev-parse ls-files ls-tree cat-file describe merge-base name-rev for-each-ref show-ref show-branch
    count-objects check-ignore check-attr check-mailmap check-ref-format cherry var version help verify-commit
    verify-tag verify-pack patch-id stripspace column get-tar-commit-id`]: 'read',
  'log show diff shortlog whatchanged rev-list blame annotate diff-tree diff-files diff-index range-diff':
    HISTORY,
  grep: {
    does: 'read',
    valued: '-e -f -A -B -C -m',
    attached: '-O',
    options: { '-O --open-files-in-pager': 'opaque', '--no-index': 'searches operands' },
  },
  'interpret-trailers': { does: 'read', options: { '--in-place': 'write' } },
  fsck: { does: 'read', options: { '--lost-found': 'record' } },
  'hash-object': { does: 'read', options: { '-w': 'record' } },
  'symbolic-ref': {
    options: { '-d --delete': 'ref' },
    inspect: (analyzer, { operands }) => analyzer.addEffect(operands.length > 1 ? 'edit' : 'read'),
  },
  reflog: defineSubcommands({ 'expire delete drop': 'destroy' }, { otherwise: HISTORY, valued: '-n' }),
  config: { valued: '-f --file --blob --type --default', inspect: analyzeConfig },
  branch: {
    valued: '--sort --format -u --set-upstream-to',
    operands: 'ref',
    unless: { [LISTS]: 'read' },
    options: {
      '-d --delete -m --move -c --copy -u --set-upstream-to --unset-upstream --edit-description': 'ref',
      '-D -M -C -f --force': 'destroy',
    },
  },
  tag: {
    valued: '--sort --format -m --message -F --file -u',
    attached: '-n',
    operands: 'ref',
    unless: { [`${LISTS} -n -v --verify`]: 'read' },
    options: { '-d --delete': 'ref' },
  },
  remote: defineSubcommands(
    { 'show get-url': 'read', 'update prune': 'record' },
    { otherwise: CHANGES_CONFIG },
  ),
  stash: defineSubcommands(
    { 'list show': HISTORY, 'drop clear': 'destroy' },
    {
      valued: '-m --message',
      bare: 'edit',
      otherwise: 'edit',
      inspect(analyzer, { separator, words }) {
        if (separator !== undefined) analyzer.addEffect('edit');
        if (
          !words.includes('list') &&
          !words.includes('--') &&
          words.some((word) => word === '-a' || word === '--all')
        )
          analyzer.addFileOperation('drop', '.');
      },
    },
  ),
  worktree: defineSubcommands(
    { list: 'read', remove: { does: 'edit', options: { '-f --force': 'destroy' } } },
    { otherwise: 'edit' },
  ),
  submodule: defineSubcommands(
    {
      'status summary': 'read',
      foreach: { ordered: true, inspect: runOperands },
      'update deinit': { does: 'edit', options: { '-f --force': 'destroy' } },
    },
    { otherwise: 'edit' },
  ),
  notes: defineSubcommands({ 'list show get-ref': 'read' }, { otherwise: 'record', valued: '--ref' }),
  bisect: defineSubcommands(
    {
      'log terms': 'read',
      run: { does: 'edit', ordered: true, inspect: (analyzer, args) => analyzer.runCommand(args.operands) },
    },
    { otherwise: 'edit' },
  ),
  lfs: defineSubcommands({ 'ls-files status env version': 'read', push: 'publish' }, { otherwise: 'edit' }),
  'sparse-checkout': defineSubcommands({ list: 'read' }, { otherwise: 'edit' }),
  subtree: defineSubcommands({ push: 'publish' }, { otherwise: 'edit' }),
  'add stage': { does: 'record', unless: { '-n --dry-run': 'read' } },
  commit: {
    does: 'record',
    valued: '-m --message -F --file -C -c -t --author --date',
    attached: '-u -S',
    abbreviated: true,
    unless: { '--dry-run': 'read' },
  },
  'update-index': {
    does: 'record',
    inspect(analyzer, args) {
      if (args.has('--assume-unchanged --skip-worktree --fsmonitor-valid'))
        analyzer.addEffect('forbidden', 'would hide changes to files from git, and so from the workflow');
    },
  },
  'write-tree commit-tree merge-tree mktree mktag pack-refs repack maintenance': 'record',
  fetch: { does: 'record', valued: '--upload-pack', options: { '--upload-pack': 'runs value' } },
  'ls-remote': { does: 'read', valued: '--upload-pack', options: { '--upload-pack': 'runs value' } },
  archive: {
    does: 'read',
    valued: '-o --output',
    options: { '-o --output': 'writes value', '--remote --exec': 'run' },
  },
  'format-patch': {
    does: 'edit',
    unless: { '--stdout': 'read' },
    valued: '--output',
    options: { '--output': 'writes value' },
  },
  bundle: defineSubcommands({ 'verify list-heads': 'read' }, { otherwise: 'edit' }),
  checkout: {
    valued: '-b -B --orphan',
    options: { '-f --force -p --patch --ours --theirs --pathspec-from-file': 'destroy' },
    inspect: analyzeCheckout,
  },
  switch: {
    valued: '-c -C --create',
    options: { '-f --force --discard-changes': 'destroy' },
    inspect: (analyzer, args) =>
      analyzer.addEffect(args.has('-c --create') && args.operands.length === 0 ? 'ref' : 'edit'),
  },
  restore: {
    valued: '-s --source',
    inspect(analyzer, args) {
      if (args.surelyHas('-S --staged') && !args.has('-W --worktree') && !args.mayHideOption)
        analyzer.addEffect('record');
      else analyzer.addEffect('destroy', DISCARDS, 'Undo your own edits with the Edit tool.');
    },
  },
  reset: { does: 'ref', options: { '--hard --merge': 'destroy', '--keep': 'edit' } },
  clean: {
    does: 'destroy',
    valued: '-e --exclude',
    unless: { '-n --dry-run': 'read' },
    inspect: analyzeClean,
  },
  rm: { does: 'edit', operands: 'drop', unless: { '-n --dry-run': 'read', '--cached': 'record' } },
  mv: { ...MOVE, does: 'edit' },
  apply: {
    does: 'write',
    unless: { '--check --stat --numstat --summary': 'read' },
    options: { '--apply': 'write' },
  },
  'am merge-file mergetool fast-import': 'write',
  rebase: { does: 'edit', valued: '-x --exec -X -s --onto', options: { '-x --exec': 'runs value' } },
  rerere: defineSubcommands({ 'status diff remaining': 'read' }, { otherwise: 'edit', bare: 'edit' }),
  'merge cherry-pick revert pull init replace': 'edit',
  clone: {
    valued: '-b --branch --depth -o --origin -c --config -u --upload-pack --filter -j --reference',
    options: { '-u --upload-pack': 'runs value', '-c --config --template': 'opaque' },
    inspect(analyzer, { operands: [, folder] }) {
      analyzer.addEffect('network');
      if (folder === undefined) analyzer.addEffect('edit');
      else analyzer.addFileOperation('create', folder);
    },
  },
  difftool: { does: 'run', valued: '-x --extcmd', options: { '-x --extcmd': 'runs value' } },
  'update-ref': { does: 'ref', options: { '-d --stdin': 'destroy' } },
  gc: { does: 'record', options: { '--prune': 'destroy' } },
  'prune filter-branch filter-repo read-tree checkout-index': 'destroy',
  'push send-pack send-email http-push imap-send svn p4': 'publish',
  'credential credential-store': 'outside',
} satisfies Parameters<typeof defineTable>[0];

export const GIT = defineTable({
  git: defineSubcommands(COMMANDS, {
    valued: '-C -c --git-dir --work-tree --namespace --config-env',
    options: { '-C --work-tree': 'enters value', '--config-env': 'opaque' },
    otherwise: {
      inspect: (analyzer) =>
        analyzer.addEffect(
          'opaque',
          'is not a git command that is known here, and an alias could do anything',
        ),
    },
    inspect(analyzer, args) {
      analyzeSettings(analyzer, args);
      if (args.values('--exec-path').length > 0) analyzer.addEffect('opaque');
    },
  }),
  'hg sl jj svn': defineSubcommands(
    {
      'status st log diff show cat blame annotate info root files': 'read',
      'push dcommit': 'publish',
      'revert purge strip abandon restore': 'destroy',
    },
    { otherwise: 'edit' },
  ),
});
