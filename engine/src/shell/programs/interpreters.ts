import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer, ProgramSpec } from '../model.ts';
import { getBaseName, mayHideOption } from '../words.ts';
import { defineTable } from './table.ts';

/** Scripts that are really a program of their own: an agent's entry point, or ours. */
const ENTRY_POINT = /(?:^|\/)(?:statewright\.js|statewright-hook\.cjs|sw-agent\.js|\.bin\/[^/]+)$/;

/** Says whether an interpreter was given a script file, or code by an option or on standard input. */
export function analyzeSource(analyzer: ProgramAnalyzer, args: ParsedArguments, inline: string): void {
  const [script, ...rest] = args.operands;
  if (args.has(inline) || script === '-' || script?.startsWith('/dev/')) return analyzer.addEffect('inline');
  if (script === undefined) {
    const asksVersion = args.words.length === 1 && /^-(?:v|VV?|h|version)$/.test(args.words[0] ?? '');
    // A lone `-v` makes Python verbose, and it goes on to read its input.
    return analyzer.addEffect(
      asksVersion && !analyzer.command.piped && analyzer.command.input === undefined ? 'read' : 'inline',
    );
  }
  if (ENTRY_POINT.test(script)) {
    analyzer.addEffect('run');
    return analyzer.runCommand([getBaseName(script), ...rest]);
  }
  analyzer.addEffect(mayHideOption(script) ? 'opaque' : 'script');
}

export const defineInterpreter = (inline: string, rest: ProgramSpec = {}): ProgramSpec => ({
  ordered: true,
  inspect: (analyzer, args) => analyzeSource(analyzer, args, inline),
  ...rest,
  valued: `${inline} ${rest.valued ?? ''}`,
});

const IN_PLACE = { '-i': 'writes operands' } as const;

export const INTERPRETERS = defineTable({
  perl: defineInterpreter('-e -E', { valued: '-I', attached: '-i -M -m -F -x', options: IN_PLACE }),
  ruby: defineInterpreter('-e', { valued: '-I -r -C', attached: '-i -F -W', options: IN_PLACE }),
  php: defineInterpreter('-r -R -B -E', { valued: '-d -c' }),
  'lua luajit julia Rscript rscript R osascript elixir groovy scala kotlin guile racket':
    defineInterpreter('-e -E --eval'),
  'fish csh tcsh nu xonsh expect tclsh': defineInterpreter('-c --command'),
  'pwsh powershell': defineInterpreter('-c -Command -command -e -EncodedCommand', { wholeNames: true }),
  'irb jshell erl ghci dc cmd m4': 'inline',
});
