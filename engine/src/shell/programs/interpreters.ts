import type { Call } from '../call.ts';
import type { Arguments } from '../options.ts';
import { baseName, mayHideOption } from '../words.ts';
import { table, type Spec } from './table.ts';

/** Scripts that are really a program of their own: an agent's entry point, or ours. */
const ENTRY_POINT = /(?:^|\/)(?:statewright\.js|statewright-hook\.cjs|sw-agent\.js|\.bin\/[^/]+)$/;

/** Says whether an interpreter was given a script file, or code by an option or on standard input. */
export function describeSource(call: Call, args: Arguments, inline: string): void {
  const [script, ...rest] = args.operands;
  if (args.has(inline) || script === '-' || script?.startsWith('/dev/')) return call.does('inline');
  if (script === undefined) {
    const asksVersion = args.words.length === 1 && /^-(?:v|VV?|h|version)$/.test(args.words[0] ?? '');
    // A lone `-v` makes Python verbose, and it goes on to read its input.
    return call.does(asksVersion && !call.step.piped && call.step.input === undefined ? 'read' : 'inline');
  }
  if (ENTRY_POINT.test(script)) {
    call.does('run');
    return call.run([baseName(script), ...rest]);
  }
  call.does(mayHideOption(script) ? 'opaque' : 'script');
}

export const interpreter = (inline: string, rest: Spec = {}): Spec => ({
  ordered: true,
  inspect: (call, args) => describeSource(call, args, inline),
  ...rest,
  valued: `${inline} ${rest.valued ?? ''}`,
});

const IN_PLACE = { '-i': 'writes operands' } as const;

export const INTERPRETERS = table({
  perl: interpreter('-e -E', { valued: '-I', attached: '-i -M -m -F -x', options: IN_PLACE }),
  ruby: interpreter('-e', { valued: '-I -r -C', attached: '-i -F -W', options: IN_PLACE }),
  php: interpreter('-r -R -B -E', { valued: '-d -c' }),
  'lua luajit julia Rscript rscript R osascript elixir groovy scala kotlin guile racket':
    interpreter('-e -E --eval'),
  'fish csh tcsh nu xonsh expect tclsh': interpreter('-c --command'),
  'pwsh powershell': interpreter('-c -Command -command -e -EncodedCommand', { wholeNames: true }),
  'irb jshell erl ghci dc cmd m4': 'inline',
});
