import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { ANY_TEXT, getBaseName, isKnown } from '../words.ts';
import { defineSubcommands, defineTable } from './table.ts';

const TARGET = '-t --target-directory';

/** Each source of a copy or move, with the path that it lands on. */
function listTransfers(args: ParsedArguments): [string, string][] {
  const [folder] = args.values(TARGET);
  const sources = folder === undefined ? args.operands.slice(0, -1) : args.operands;
  const target = folder ?? args.operands.at(-1) ?? ANY_TEXT;
  // One unknown word, as from `xargs`, may hold both sources and target.
  if (sources.length === 0) return [[target, isKnown(target) ? getBaseName(target) : ANY_TEXT]];
  const into = folder !== undefined || sources.length > 1 || /(?:\/|(?:^|\/)\.\.?)$/.test(target);
  return sources.map((source) => [source, into ? `${target}/${getBaseName(source)}` : target]);
}

export const MOVE: ProgramSpec = {
  valued: `${TARGET} -S --suffix`,
  abbreviated: true,
  inspect(analyzer, args) {
    for (const [from, to] of listTransfers(args)) analyzer.addFileOperation('move', from, to);
  },
};

function analyzeCopy(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  for (const [from, to] of listTransfers(args)) {
    analyzer.addSearch([from]);
    analyzer.addFileOperation('write', to);
  }
}

/** For programs whose first operand is a mode or an owner. */
const CHANGES_PERMISSIONS: ProgramSpec = {
  inspect(analyzer, args) {
    const modeIsOption = args.has('--reference -x -w -r');
    for (const path of args.operands.slice(modeIsOption ? 0 : 1)) analyzer.addFileOperation('alter', path);
    if (args.operands.length < 2) analyzer.addEffect('edit');
  },
};

export const FILES = defineTable({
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
    inspect: analyzeCopy,
  },
  install: {
    valued: `${TARGET} -m --mode -o --owner -g --group -S`,
    inspect(analyzer, args) {
      if (args.has('-d --directory'))
        args.operands.forEach((path) => analyzer.addFileOperation('folder', path));
      else analyzeCopy(analyzer, args);
    },
  },
  rsync: {
    valued: '-e --rsh --exclude --include --filter -f --exclude-from --files-from --log-file',
    options: { '--remove-source-files': 'destroy', '-e --rsh': 'runs value', '--log-file': 'writes value' },
    inspect(analyzer, args) {
      if (/^[^/]+:/.test(args.operands.at(-1) ?? '')) analyzer.addEffect('publish');
      else analyzeCopy(analyzer, args);
      analyzer.addEffect('run');
    },
  },
  'ln link': {
    valued: TARGET,
    inspect(analyzer, args) {
      analyzer.addEffect('write', 'makes a link, through which other files could be changed');
      for (const [, to] of listTransfers(args)) analyzer.addFileOperation('write', to);
    },
  },
  'chmod chown chgrp chattr chflags': CHANGES_PERMISSIONS,
  'setfacl xattr rename': 'edit',
  'tee sponge gtee': { role: 'filter', operands: 'write' },
  dd: {
    role: 'filter',
    inspect(analyzer, { operands }) {
      for (const word of operands) {
        if (word.startsWith('of=')) analyzer.addFileOperation('write', word.slice(3));
        else if (!/^\w+=/.test(word)) analyzer.assumeHiddenOption();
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
  dasel: defineSubcommands({ 'put delete': 'write' }, { bare: 'run' }),
  'ast-grep sg': { does: 'run', options: { '-U --update-all -i --interactive': 'write' } },
  shx: { ordered: true, does: 'run', inspect: (analyzer, { operands }) => analyzer.runCommand(operands) },
});
