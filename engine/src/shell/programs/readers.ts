import type { Call } from '../call.ts';
import type { Arguments } from '../options.ts';
import { GLOB, NAMES, TEMP, WORDS, holdsAnyText, isKnown } from '../words.ts';
import { table, type Spec } from './table.ts';

const filter = (rest: Spec = {}): Spec => ({ does: 'read', role: 'filter', ...rest });

/** For programs that write to their second operand. */
const withOutputOperand = (valued: string, rest: Spec = {}): Spec =>
  filter({
    valued,
    inspect(call, { operands: [first = '', second] }) {
      if (second !== undefined) call.touch('write', second);
      else if ([GLOB, WORDS, NAMES].some((mark) => first.includes(mark)))
        call.does(
          'write',
          'would write to the second file that its word stands for',
          'Pipe the files into it.',
        );
    },
    ...rest,
  });

/** The first operand is the pattern, unless an option gave one. */
const searchOperands = (call: Call, args: Arguments): void =>
  call.search(args.operands.slice(args.has('-e --regexp -f --file') ? 0 : 1));

/** A variable that a filter asks for by name is judged by that name. */
const ONE_VARIABLE = /(?:\$ENV|\benv)\.[A-Za-z_]\w*|\b(?:str)?env\(\w+\)/g;
const ALL_VARIABLES = /\$ENV\b|(?<![\w.$/"-])env(?:subst)?(?![\w/"-])/;

function mayReadEnvironment(call: Call, { words }: Arguments): void {
  if (words.some((word) => holdsAnyText(word) || ALL_VARIABLES.test(word.replace(ONE_VARIABLE, ''))))
    call.dumpsEnvironment();
}

export const READERS = table({
  [`cat tac head tail wc cut tr nl rev fold fmt paste join comm column col colrm expand unexpand od hexdump hd
    strings cmp tsort pr numfmt md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum cksum sum md5
    base32 basenc zcat gzcat bzcat xzcat zstdcat zgrep zegrep bzgrep xzgrep more bc ts ansi2txt c++filt
    zless zmore bzless xzless lzcat lz4cat zfgrep zipgrep ptx delta difft csvlook csvcut csvgrep csvstat gron`]:
    filter(),
  [`ls dir vdir eza exa lsd pwd stat du df dust realpath readlink dirname basename pathchk namei which whereis type
    whatis apropos help seq yes expr factor cal look zdiff zcmp diff3 diffstat locate getfacl lsattr nm objdump
    readelf ldd pkg-config pdfinfo wdiff getopt size otool tokei shellcheck`]: 'read',
  'grep egrep fgrep ggrep': filter({
    valued: '-e --regexp -f --file -m --max-count -A -B -C -d -D --include --exclude --exclude-dir',
    inspect(call, args) {
      if (args.has('-r -R --recursive --dereference-recursive -d')) searchOperands(call, args);
    },
  }),
  rg: filter({
    valued: `-e --regexp -f --file -g --glob --iglob -t --type -T --type-not -m --max-count -A -B -C -M -j -r -d -E
      --replace --max-depth --context --after-context --before-context --sort --color --pre --hostname-bin`,
    inspect(call, args) {
      for (const program of args.values('--pre --hostname-bin')) {
        call.does('run');
        call.run([program, NAMES]);
      }
      if (args.doubtful) call.distrust('run');
      if (!args.has('--files') && !(call.step.piped && args.operands.length < 2)) searchOperands(call, args);
    },
  }),
  'ag ack': filter({
    valued: '--pager -G -g -A -B -C',
    options: { '--pager': 'runs value' },
    inspect: searchOperands,
  }),
  'diff colordiff': filter({ options: { '-r --recursive': 'searches operands' } }),
  sdiff: {
    does: 'read',
    valued: '-o --output -w',
    options: { '-o --output': 'writes value', '--diff-program': 'run' },
  },
  'sort gsort': filter({
    valued:
      '-o --output -k --key -t --field-separator -S --buffer-size -T --temporary-directory --compress-program',
    abbreviated: true,
    options: { '-o --output': 'writes value', '--compress-program': 'runs value' },
  }),
  shuf: filter({
    valued: '-o --output -n -i',
    abbreviated: true,
    options: { '-o --output': 'writes value' },
  }),
  'base64 iconv': filter({ valued: '-o --output -w -f -t', options: { '-o --output': 'writes value' } }),
  uniq: withOutputOperand('-f --skip-fields -s --skip-chars -w --check-chars'),
  xxd: withOutputOperand('-c -cols -g -l -len -s -seek -o -n', { wholeNames: true }),
  tree: {
    does: 'read',
    valued: '-o -L -I -P -H -T --filelimit',
    options: { '-o': 'writes value', '-R': 'write' },
  },
  file: { does: 'read', valued: '-m -f -F -e', options: { '-C --compile': 'write' } },
  less: filter({
    valued: '-o -O --log-file --LOG-FILE',
    options: { '-o -O --log-file --LOG-FILE': 'writes value' },
    inspect(call, { operands }) {
      if (operands.some((word) => /^\+.*[!|]/.test(word))) call.does('opaque');
    },
  }),
  'bat batcat': filter({
    valued: '--pager',
    options: { '--pager': 'runs value', '--generate-config-file': 'outside' },
  }),
  'man info tldr': {
    does: 'read',
    valued: '-P --pager -o',
    options: { '-P --pager': 'runs value', '-H --html -o --output': 'run' },
  },
  'cloc scc': {
    does: 'read',
    options: {
      '-o --out --output --report-file --sql --strip-comments --ignored --counted --found': 'write',
    },
  },
  'jq gojq jaq': filter({
    inspect(call, args) {
      mayReadEnvironment(call, args);
      if (args.has('-i --in-place')) call.does('write');
    },
  }),
  'yq xq tomlq': filter({
    valued: '-o -p -I --output-format --input-format',
    options: { '-i --inplace --in-place -s --split-exp': 'write' },
    inspect: mayReadEnvironment,
  }),
  xmllint: filter({
    wholeNames: true,
    valued: '-o --output -output --xpath',
    options: { '-o --output -output': 'writes value', '--shell': 'opaque' },
  }),
  envsubst: filter({ inspect: (call) => call.dumpsEnvironment() }),
  printenv: {
    does: 'read',
    inspect(call, { operands }) {
      if (operands.length === 0 || !operands.every(isKnown)) call.dumpsEnvironment();
    },
  },
  mktemp: {
    valued: '-p --suffix',
    inspect(call, args) {
      if (args.surelyHas('-u --dry-run')) return;
      const [template] = args.operands;
      const inTemp = template === undefined || args.has('-t --tmpdir');
      const folder = args.values('-p --tmpdir')[0] ?? (inTemp ? TEMP : undefined);
      call.touch('create', folder === undefined ? `${template}${NAMES}` : `${folder}/mktemp.${NAMES}`);
    },
  },
});
