import { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { ANY_NAMES } from '../words.ts';
import { defineSubcommands, defineTable } from './table.ts';

const TAR_VALUED_LETTERS = 'fCTXIbFgHKLNV';
const TAR_RUNS = '-I --use-compress-program --to-command -F --info-script --new-volume-script --rsh-command';
const TAR_SYNTAX = {
  whole: '--list --checkpoint',
  valued: `${[...TAR_VALUED_LETTERS].map((letter) => `-${letter}`).join(' ')} ${TAR_RUNS} --file --directory --exclude`,
};

/** In `tar czf a.tgz`, the first word is options without a dash, whose values follow in order. */
function addDashes([first = '', ...rest]: readonly string[]): string[] {
  if (!/^[a-z]{1,16}$/i.test(first)) return [first, ...rest];
  const options = [...first].flatMap((letter) =>
    TAR_VALUED_LETTERS.includes(letter) ? [`-${letter}`, rest.shift() ?? ''] : `-${letter}`,
  );
  return [...options, ...rest];
}

function analyzeTar(analyzer: ProgramAnalyzer, { words }: ParsedArguments): void {
  const args = new ParsedArguments(addDashes(words), TAR_SYNTAX);
  if (args.mayHideOption) analyzer.assumeHiddenOption();
  for (const command of args.values(TAR_RUNS)) analyzer.runScript(command);
  if (args.has('--checkpoint-action')) analyzer.addEffect('opaque');
  if (args.has('--remove-files')) analyzer.addEffect('destroy');
  if (args.has('--index-file --volno-file -g --listed-incremental')) analyzer.addEffect('write');
  if (args.has('-c --create -r --append -u --update -A --catenate --concatenate --delete')) {
    for (const archive of args.values('-f --file')) analyzer.addFileOperation('write', archive);
    analyzer.addSearch(args.operands);
  } else if (args.has('-x --extract --get') && !args.surelyHas('-O --to-stdout')) {
    if (args.has('-P --absolute-names')) analyzer.addEffect('write');
    for (const folder of args.values('-C --directory')) analyzer.enterFolder(folder);
    analyzer.addFileOperation('write', `./${ANY_NAMES}`);
  }
}

const COMPRESSOR: ProgramSpec = {
  role: 'filter',
  valued: '-S --suffix -o',
  operands: 'write',
  unless: { '-c --stdout --to-stdout -l --list -t --test': 'read' },
  options: { '-o': 'writes value' },
};

export const ARCHIVES = defineTable({
  'tar gtar bsdtar': { inspect: analyzeTar },
  'gzip gunzip pigz bzip2 bunzip2 xz unxz lzma zstd unzstd compress uncompress brotli': COMPRESSOR,
  unzip: {
    valued: '-d -P',
    inspect(analyzer, args) {
      if (args.mayHideOption) analyzer.assumeHiddenOption();
      if (args.has('-T') || !args.surelyHas('-l -t -p -c -v -z -Z'))
        analyzer.addFileOperation('write', `${args.values('-d')[0] ?? '.'}/${ANY_NAMES}`);
    },
  },
  zipinfo: 'read',
  zip: {
    options: { '-m --move': 'destroy', '-T -O --out': 'write' },
    inspect(analyzer, { operands: [archive, ...sources], words }) {
      if (archive === undefined || words.includes('-sf')) return;
      analyzer.addFileOperation('write', archive);
      analyzer.addSearch(sources);
    },
  },
  '7z 7za 7zz unrar': defineSubcommands({ 'l t': 'read' }, { otherwise: 'write' }),
  'jar ar': {
    inspect(analyzer, { words: [mode = ''] }) {
      if (!/^(?:-?[vf]*t[vf]*|--list)$/.test(mode)) analyzer.addEffect('edit');
    },
  },
  'cpio pax lz4': 'write',
});
