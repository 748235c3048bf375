import type { ParsedArguments } from '../arguments.ts';
import type { ProgramAnalyzer } from '../model.ts';
import { ANY_NAMES, ANY_TEXT, holdsAnyText } from '../words.ts';
import { defineTable } from './table.ts';

const TOKEN = /"(?:[^"\\\n]|\\[^])*"|#[^\n]*|\\\n|[\w.\ufdd2]+|\|\||&&|>[>=]|\+\+|--|[^ \t\r]/y;
const PATTERN_PIECE = /[^/\\[\n]+|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\\n])*\]/y;
const ENDS_VALUE = /^(?:[\w."\ufdd2)\]]|\+\+|--)/;
const KEYWORD = /^(?:print|printf|return|in|else|do|case)$/;
const CONTINUES = new Set([',', '&&', '||', '?', ':']);

/** An awk program without its comments and regular expressions; undefined when it cannot be followed. */
function tokenizeAwk(program: string): string[] | undefined {
  const found: string[] = [];
  /** For each open bracket, whether it holds a condition, after which a statement starts. */
  const conditions: boolean[] = [];
  let afterValue = false;
  for (let at = 0; at < program.length;) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(program)?.[0];
    at += token?.length ?? 1;
    const previous = found.at(-1) ?? '';
    if (token === undefined || token.startsWith('#') || token === '\\\n') continue;
    if (token === '\n' && CONTINUES.has(previous)) continue;
    if (token === '"') return undefined;
    if (token === '(') conditions.push(/^(?:if|while|for)$/.test(previous));
    if (token === '/' && !afterValue) {
      PATTERN_PIECE.lastIndex = at;
      while (PATTERN_PIECE.test(program)) at = PATTERN_PIECE.lastIndex;
      if (program[at++] !== '/') return undefined;
      found.push('""');
      afterValue = true;
    } else {
      found.push(token);
      afterValue = token === ')' ? !conditions.pop() : ENDS_VALUE.test(token) && !KEYWORD.test(token);
    }
  }
  return found;
}

function analyzeAwkProgram(analyzer: ProgramAnalyzer, program: string): void {
  const code = program === ANY_NAMES || holdsAnyText(program) ? undefined : tokenizeAwk(program);
  if (!code)
    return analyzer.addEffect('inline', 'has a program that cannot be followed', 'Write it out in full.');
  let printing = false;
  let depth = 0;
  code.forEach((token, at) => {
    const namesVariable = code[at + 1] === '[' && /^"\w+"$/.test(code[at + 2] ?? '') && code[at + 3] === ']';
    if ((token === 'ENVIRON' && !namesVariable) || token === 'SYMTAB') analyzer.markEnvironmentDump();
    if (token === 'system' || token === '|' || token === '@')
      analyzer.addEffect('inline', 'has a program that runs commands');
    else if (token === 'print' || token === 'printf') [printing, depth] = [true, 0];
    else if (token === '(' || token === '[') depth++;
    else if (token === ')' || token === ']') depth--;
    else if (';}\n'.includes(token) && depth <= 0) printing = false;
    else if (printing && depth <= 0 && (token === '>' || token === '>>')) {
      // Outside brackets, `>` in a print statement is always a redirect.
      const target = code[at + 1] ?? '';
      const whole = target.startsWith('"') && !target.includes('\\') && ';}\n'.includes(code[at + 2] ?? ';');
      analyzer.addFileOperation('write', whole ? target.slice(1, -1) : ANY_TEXT);
    }
  });
}

function analyzeAwk(analyzer: ProgramAnalyzer, args: ParsedArguments): void {
  const given = args.values('-e --source');
  const fromFile = args.has('-f --file -E --exec');
  const operands = [...args.operands];
  const programs = given.length > 0 || fromFile ? given : operands.splice(0, 1);
  if (fromFile) analyzer.addEffect('script');
  if (args.has('-i --include') || operands.includes('-i')) {
    for (const file of operands) analyzer.addFileOperation('write', file);
    analyzer.addEffect('write');
  }
  for (const program of programs) analyzeAwkProgram(analyzer, program);
}

export const AWK = defineTable({
  'awk gawk mawk nawk': {
    does: 'read',
    role: 'filter',
    ordered: true,
    abbreviated: true,
    valued: '-F --field-separator -v --assign -f --file -e --source -E --exec -i --include -l --load -W',
    attached: '-d -o -p -D -L',
    options: {
      '-d --dump-variables -o --pretty-print -p --profile': 'write',
      '-l --load -D --debug -W': 'inline',
    },
    inspect: analyzeAwk,
  },
});
