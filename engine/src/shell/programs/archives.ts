import type { Call } from '../call.ts';
import { Arguments } from '../options.ts';
import { NAMES } from '../words.ts';
import { family, table, type Spec } from './table.ts';

const TAR_VALUED_LETTERS = 'fCTXIbFgHKLNV';
const TAR_RUNS = '-I --use-compress-program --to-command -F --info-script --new-volume-script --rsh-command';
const TAR_SYNTAX = {
  whole: '--list --checkpoint',
  valued: `${[...TAR_VALUED_LETTERS].map((letter) => `-${letter}`).join(' ')} ${TAR_RUNS} --file --directory --exclude`,
};

/** In `tar czf a.tgz`, the first word is options without a dash, whose values follow in order. */
function dashed([first = '', ...rest]: readonly string[]): string[] {
  if (!/^[a-z]{1,16}$/i.test(first)) return [first, ...rest];
  const options = [...first].flatMap((letter) =>
    TAR_VALUED_LETTERS.includes(letter) ? [`-${letter}`, rest.shift() ?? ''] : `-${letter}`,
  );
  return [...options, ...rest];
}

function tar(call: Call, { words }: Arguments): void {
  const args = new Arguments(dashed(words), TAR_SYNTAX);
  if (args.doubtful) call.distrust();
  for (const command of args.values(TAR_RUNS)) call.script(command);
  if (args.has('--checkpoint-action')) call.does('opaque');
  if (args.has('--remove-files')) call.does('destroy');
  if (args.has('--index-file --volno-file -g --listed-incremental')) call.does('write');
  if (args.has('-c --create -r --append -u --update -A --catenate --concatenate --delete')) {
    for (const archive of args.values('-f --file')) call.touch('write', archive);
    call.search(args.operands);
  } else if (args.has('-x --extract --get') && !args.surelyHas('-O --to-stdout')) {
    if (args.has('-P --absolute-names')) call.does('write');
    for (const folder of args.values('-C --directory')) call.enter(folder);
    call.touch('write', `./${NAMES}`);
  }
}

const COMPRESSOR: Spec = {
  role: 'filter',
  valued: '-S --suffix -o',
  operands: 'write',
  unless: { '-c --stdout --to-stdout -l --list -t --test': 'read' },
  options: { '-o': 'writes value' },
};

export const ARCHIVES = table({
  'tar gtar bsdtar': { inspect: tar },
  'gzip gunzip pigz bzip2 bunzip2 xz unxz lzma zstd unzstd compress uncompress brotli': COMPRESSOR,
  unzip: {
    valued: '-d -P',
    inspect(call, args) {
      if (args.doubtful) call.distrust();
      if (args.has('-T') || !args.surelyHas('-l -t -p -c -v -z -Z'))
        call.touch('write', `${args.values('-d')[0] ?? '.'}/${NAMES}`);
    },
  },
  zipinfo: 'read',
  zip: {
    options: { '-m --move': 'destroy', '-T -O --out': 'write' },
    inspect(call, { operands: [archive, ...sources], words }) {
      if (archive === undefined || words.includes('-sf')) return;
      call.touch('write', archive);
      call.search(sources);
    },
  },
  '7z 7za 7zz unrar': family({ 'l t': 'read' }, { otherwise: 'write' }),
  'jar ar': {
    inspect(call, { words: [mode = ''] }) {
      if (!/^(?:-?[vf]*t[vf]*|--list)$/.test(mode)) call.does('edit');
    },
  },
  'cpio pax lz4': 'write',
});
