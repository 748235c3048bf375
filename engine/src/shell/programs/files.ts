import type { Call } from '../call.ts';
import type { Arguments } from '../options.ts';
import { TEXT, baseName, isKnown } from '../words.ts';
import { family, table, type Spec } from './table.ts';

const TARGET = '-t --target-directory';

/** Each source of a copy or move, with the path that it lands on. */
function transfers(args: Arguments): [string, string][] {
  const [folder] = args.values(TARGET);
  const sources = folder === undefined ? args.operands.slice(0, -1) : args.operands;
  const target = folder ?? args.operands.at(-1) ?? TEXT;
  // One unknown word, as from `xargs`, may hold both sources and target.
  if (sources.length === 0) return [[target, isKnown(target) ? baseName(target) : TEXT]];
  const into = folder !== undefined || sources.length > 1 || /(?:\/|(?:^|\/)\.\.?)$/.test(target);
  return sources.map((source) => [source, into ? `${target}/${baseName(source)}` : target]);
}

export const MOVE: Spec = {
  valued: `${TARGET} -S --suffix`,
  abbreviated: true,
  inspect(call, args) {
    for (const [from, to] of transfers(args)) call.touch('move', from, to);
  },
};

function copy(call: Call, args: Arguments): void {
  for (const [from, to] of transfers(args)) {
    call.search([from]);
    call.touch('write', to);
  }
}

/** For programs whose first operand is a mode or an owner. */
const permissions: Spec = {
  inspect(call, args) {
    const modeIsOption = args.has('--reference -x -w -r');
    for (const path of args.operands.slice(modeIsOption ? 0 : 1)) call.touch('alter', path);
    if (args.operands.length < 2) call.does('edit');
  },
};

export const FILES = table({
  mkdir: { operands: 'folder', valued: '-m --mode' },
  rmdir: { operands: 'folder' },
  'touch mkfifo': { operands: 'create', valued: '-d --date -r --reference -t' },
  'rm grm unlink trash trash-put rimraf del-cli': { operands: 'remove' },
  'shred srm wipe': { does: 'destroy', operands: 'remove', valued: '-n -s' },
  'truncate fallocate': { operands: 'write', valued: '-s --size -r --reference -l' },
  'mv gmv': MOVE,
  'cp gcp ditto': {
    valued: `${TARGET} -S --suffix`,
    abbreviated: true,
    // A link in the temp folder would let later writes through to its target.
    options: { '-l --link -s --symbolic-link': 'write' },
    inspect: copy,
  },
  install: {
    valued: `${TARGET} -m --mode -o --owner -g --group -S`,
    inspect(call, args) {
      if (args.has('-d --directory')) args.operands.forEach((path) => call.touch('folder', path));
      else copy(call, args);
    },
  },
  rsync: {
    valued: '-e --rsh --exclude --include --filter -f --exclude-from --files-from --log-file',
    options: { '--remove-source-files': 'destroy', '-e --rsh': 'runs value', '--log-file': 'writes value' },
    inspect(call, args) {
      if (/^[^/]+:/.test(args.operands.at(-1) ?? '')) call.does('publish');
      else copy(call, args);
      call.does('run');
    },
  },
  'ln link': {
    valued: TARGET,
    inspect(call, args) {
      call.does('write', 'makes a link, through which other files could be changed');
      for (const [, to] of transfers(args)) call.touch('write', to);
    },
  },
  'chmod chown chgrp chattr chflags': permissions,
  'setfacl xattr rename': 'edit',
  'tee sponge gtee': { role: 'filter', operands: 'write' },
  dd: {
    role: 'filter',
    inspect(call, { operands }) {
      for (const word of operands) {
        if (word.startsWith('of=')) call.touch('write', word.slice(3));
        else if (!/^\w+=/.test(word)) call.distrust();
      }
    },
  },
  patch: { does: 'write', unless: { '--dry-run': 'run' }, options: { '-o --output': 'write' } },
  'split csplit': 'write',
  'dos2unix unix2dos': { does: 'edit', operands: 'alter' },
  'ed ex red vi vim nvim view nano pico emacs sd rpl replace fastmod comby recode cpy ncp cpx': 'write',
  'json mlr': { does: 'run', options: { '-I --in-place': 'write' } },
  xmlstarlet: { does: 'run', options: { '-L --inplace': 'write' } },
  crudini: { does: 'write', unless: { '--get': 'run' } },
  dasel: family({ 'put delete': 'write' }, { bare: 'run' }),
  'ast-grep sg': { does: 'run', options: { '-U --update-all -i --interactive': 'write' } },
  shx: { ordered: true, does: 'run', inspect: (call, { operands }) => call.run(operands) },
});
