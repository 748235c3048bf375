import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { GLOB, ANY_NAMES, TEMP_FOLDER, ANY_WORDS, holdsAnyText, isKnown } from '../words.ts';
import { defineTable } from './table.ts';

const defineFilter = (rest: ProgramSpec = {}): ProgramSpec => ({ does: 'read', role: 'filter', ...rest });

/** For programs that write to their second operand. */
const defineFilterWithOutput = (valued: string, rest: ProgramSpec = {}): ProgramSpec =>
  defineFilter({
    valued,
    inspect(analyzer, { operands: [first = '', second] }) {
      if (second !== undefined) analyzer.addFileOperation('write', second);
      else if ([GLOB, ANY_WORDS, ANY_NAMES].some((mark) => first.includes(mark)))
        analyzer.addEffect(
          'write',
          'would write to the second file that its word stands for',
          'Pipe the files into it.',
        );
    },
    ...rest,
  });

/** The first operand is the pattern, unless an option gave one. */
const searchOperands = (analyzer: ProgramAnalyzer, args: ParsedArguments): void =>
  analyzer.addSearch(args.operands.slice(args.has('-e --regexp -f --file') ? 0 : 1));

/** A variable that a filter asks for by name is judged by that name. */
const ONE_VARIABLE = /(?:\$ENV|\benv)\.[A-Za-z_]\w*|\b(?:str)?env\(\w+\)/g;
const ALL_VARIABLES = /\$ENV\b|(?<![\w.$/"-])env(?:subst)?(?![\w/"-])/;

function analyzeEnvironmentUse(analyzer: ProgramAnalyzer, { words }: ParsedArguments): void {
  if (words.some((word) => holdsAnyText(word) || ALL_VARIABLES.test(word.replace(ONE_VARIABLE, ''))))
    analyzer.markEnvironmentDump();
}

export const READERS = defineTable({
  [`cat tac head tail wc cut tr nl rev fold fmt paste join comm column col colrm expand unexpand od hexdump hd
    strings cmp tsort pr numfmt md5sum sha1sum sha224sum sha256sum sha384sum sha512sum shasum b2sum b3sum cksum sum md5
    base32 basenc zcat gzcat bzcat xzcat zstdcat zgrep zegrep bzgrep xzgrep more bc ts ansi2txt c++filt
    zless zmore bzless xzless lzcat lz4cat zfgrep zipgrep ptx delta difft csvlook csvcut csvgrep csvstat gron`]:
    defineFilter(),
  [`ls dir vdir eza exa lsd pwd stat du df dust realpath readlink dirname basename pathchk namei which whereis type
    whatis apropos help seq yes expr factor cal look zdiff zcmp diff3 diffstat locate getfacl lsattr nm objdump
    readelf ldd pkg-config pdfinfo wdiff getopt size otool tokei shellcheck`]: 'read',
  'grep egrep fgrep ggrep': defineFilter({
    valued: '-e --regexp -f --file -m --max-count -A -B -C -d -D --include --exclude --exclude-dir',
    inspect(analyzer, args) {
      if (args.has('-r -R --recursive --dereference-recursive -d')) searchOperands(analyzer, args);
    },
  }),
  rg: defineFilter({
    valued: `-e --regexp -f --file -g --glob --iglob -t --type -T --type-not -m --max-count -A -B -C -M -j -r -d -E
      --replace --max-depth --context --after-context --before-context --sort --color --pre --hostname-bin`,
    inspect(analyzer, args) {
      for (const program of args.values('--pre --hostname-bin')) {
        analyzer.addEffect('run');
        analyzer.runCommand([program, ANY_NAMES]);
      }
      if (args.mayHideOption) analyzer.assumeHiddenOption('run');
      if (!args.has('--files') && !(analyzer.command.piped && args.operands.length < 2))
        searchOperands(analyzer, args);
    },
  }),
  'ag ack': defineFilter({
    valued: '--pager -G -g -A -B -C',
    options: { '--pager': 'runs value' },
    inspect: searchOperands,
  }),
  'diff colordiff': defineFilter({ options: { '-r --recursive': 'searches operands' } }),
  sdiff: {
    does: 'read',
    valued: '-o --output -w',
    options: { '-o --output': 'writes value', '--diff-program': 'run' },
  },
  'sort gsort': defineFilter({
    valued:
      '-o --output -k --key -t --field-separator -S --buffer-size -T --temporary-directory --compress-program',
    abbreviated: true,
    options: { '-o --output': 'writes value', '--compress-program': 'runs value' },
  }),
  shuf: defineFilter({
    valued: '-o --output -n -i',
    abbreviated: true,
    options: { '-o --output': 'writes value' },
  }),
  'base64 iconv': defineFilter({
    valued: '-o --output -w -f -t',
    options: { '-o --output': 'writes value' },
  }),
  uniq: defineFilterWithOutput('-f --skip-fields -s --skip-chars -w --check-chars'),
  xxd: defineFilterWithOutput('-c -cols -g -l -len -s -seek -o -n', { wholeNames: true }),
  tree: {
    does: 'read',
    valued: '-o -L -I -P -H -T --filelimit',
    options: { '-o': 'writes value', '-R': 'write' },
  },
  file: { does: 'read', valued: '-m -f -F -e', options: { '-C --compile': 'write' } },
  less: defineFilter({
    valued: '-o -O --log-file --LOG-FILE',
    options: { '-o -O --log-file --LOG-FILE': 'writes value' },
    inspect(analyzer, { operands }) {
      if (operands.some((word) => /^\+.*[!|]/.test(word))) analyzer.addEffect('opaque');
    },
  }),
  'bat batcat': defineFilter({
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
  'jq gojq jaq': defineFilter({
    inspect(analyzer, args) {
      analyzeEnvironmentUse(analyzer, args);
      if (args.has('-i --in-place')) analyzer.addEffect('write');
    },
  }),
  'yq xq tomlq': defineFilter({
    valued: '-o -p -I --output-format --input-format',
    options: { '-i --inplace --in-place -s --split-exp': 'write' },
    inspect: analyzeEnvironmentUse,
  }),
  xmllint: defineFilter({
    wholeNames: true,
    valued: '-o --output -output --xpath',
    options: { '-o --output -output': 'writes value', '--shell': 'opaque' },
  }),
  envsubst: defineFilter({ inspect: (analyzer) => analyzer.markEnvironmentDump() }),
  printenv: {
    does: 'read',
    inspect(analyzer, { operands }) {
      if (operands.length === 0 || !operands.every(isKnown)) analyzer.markEnvironmentDump();
    },
  },
  mktemp: {
    valued: '-p --suffix',
    inspect(analyzer, args) {
      if (args.surelyHas('-u --dry-run')) return;
      const [template] = args.operands;
      const inTemp = template === undefined || args.has('-t --tmpdir');
      const folder = args.values('-p --tmpdir')[0] ?? (inTemp ? TEMP_FOLDER : undefined);
      analyzer.addFileOperation(
        'create',
        folder === undefined ? `${template}${ANY_NAMES}` : `${folder}/mktemp.${ANY_NAMES}`,
      );
    },
  },
});
