import { callFor, followCommand, followRedirects } from './command.ts';
import { expandPart, expandText, expandWord, substitute } from './expand.ts';
import { addStep, derive, subshell, visit, within, type Frame } from './frame.ts';
import { inputFrom } from './output.ts';
import { isNameLike } from './scope.ts';
import { FORM } from './step.ts';
import { forEachChild } from './syntax.ts';
import type * as Syntax from './syntax.ts';
import { describeVariable, hidesCode } from './variables.ts';
import { NAMES, TEMP, TEXT, WORDS } from './words.ts';

/** A `for` over literal words is followed word by word, up to this much text in all. */
const UNROLLED = 8192;

const children = (node: Syntax.SyntaxNode, frame: Frame): void =>
  forEachChild(node, (child) => visit(child, frame));

const nameOf = (node: Syntax.SyntaxNode | undefined): string | undefined =>
  node?.type === 'Command' ? node.name?.value : undefined;

const exits = (node: Syntax.SyntaxNode | undefined): boolean =>
  ['exit', 'return'].includes(nameOf(node) ?? '');

/** Whether what follows a statement that changed folder can only run in the new one. */
function surelyMoved({ command }: Syntax.Statement, { scope, reading }: Frame): boolean {
  if (reading.folders.has(scope.cwd)) return true;
  const chain = command.type === 'AndOr' ? command : undefined;
  if (chain?.operators.at(-1) === '||') return exits(chain.commands.at(-1));
  return nameOf(chain?.commands[0] ?? command) === 'cd' && (scope.cwd === '/tmp' || scope.cwd === TEMP);
}

function sequence(statements: readonly Syntax.Statement[], frame: Frame): void {
  const { scope } = frame;
  const followed = within(frame, FORM.then);
  statements.forEach((statement, index) => {
    const before = scope.cwd;
    visit(statement, index < statements.length - 1 ? followed : frame);
    if (scope.cwd !== before && !surelyMoved(statement, frame)) scope.fallback ??= before;
  });
}

function andOr({ commands, operators }: Syntax.AndOr, frame: Frame): void {
  const { scope } = frame;
  const start = scope.cwd;
  const hasOr = operators.includes('||');
  commands.forEach((command, index) => {
    const form = hasOr ? FORM.or : index < operators.length ? FORM.and : '';
    const inside = within(frame, form, frame.sure && index === 0);
    if (operators[index - 1] !== '||') return visit(command, inside);
    // This runs because something before it failed, perhaps a `cd`.
    const { cwd, fallback } = scope;
    const otherwise = cwd === start || index === 1 ? start : TEXT;
    scope.cwd = otherwise;
    visit(command, inside);
    scope.cwd = scope.cwd === otherwise ? cwd : TEXT;
    scope.fallback = fallback ?? (cwd === start || exits(command) ? undefined : start);
  });
}

function pipeline({ commands, prefixes }: Syntax.Pipeline, frame: Frame): void {
  const form = prefixes.some(({ type }) => type === 'Negation') ? FORM.negated : '';
  let { stdin, piped } = frame;
  for (const command of commands) {
    if (commands.length === 1) return visit(command, within(frame, form));
    const from = frame.steps.length;
    visit(command, derive(subshell(frame, form + FORM.piped), { stdin, piped }));
    const printed = inputFrom(frame.steps.slice(from));
    stdin = command === commands[0] || isNameLike(stdin) ? printed : TEXT;
    piped = true;
  }
}

/** Follows code that may or may not run. */
function maybe(frame: Frame, body: (inside: Frame) => void): void {
  const { scope } = frame;
  const before = scope.cwd;
  body(within(frame, FORM.nested, false));
  if (scope.cwd !== before) scope.cwd = TEXT;
}

/** A second round sees what the first assigned; the outermost loop repeats the inner ones with it. */
function loop(frame: Frame, body: (inside: Frame) => void): void {
  const { revision } = frame.scope;
  const looping = derive(frame, { looping: true });
  maybe(looping, body);
  if (!frame.looping && frame.scope.revision !== revision) maybe(looping, body);
}

function forEach(node: Syntax.For | Syntax.Select, frame: Frame): void {
  const name = node.name.value;
  const values = node.wordlist?.flatMap((word) => expandWord(word, frame)) ??
    frame.scope.positional ?? [TEXT];
  frame.reading.spend(values.length);
  const unroll =
    !frame.looping &&
    frame.reading.isFresh &&
    values.length > 0 &&
    values.length * (node.end - node.pos) <= UNROLLED;
  for (const value of unroll ? values : [values.every(isNameLike) ? NAMES : TEXT]) {
    describeVariable(callFor(addStep(within(frame, FORM.nested), [], `for ${name}`), frame), name, value);
    frame.scope.assign(name, value.replaceAll(WORDS, TEXT), true);
    loop(frame, (inside) => visit(node.body, inside));
  }
}

/** The body is judged here in case it is never seen to be called, and again at each call. */
function define({ name, body }: Syntax.Function, frame: Frame): void {
  addStep(frame, [], `${name.value}()`);
  const inside = subshell(frame, FORM.nested);
  inside.scope.positional = Array<string>(9).fill(NAMES);
  visit(body, inside);
  if (frame.sure) frame.scope.define(name.value, body);
}

/** Collects the simple commands that a node may run. */
export function follow(node: Syntax.SyntaxNode, frame: Frame): void {
  switch (node.type) {
    case 'Script':
      frame.reading.syntaxError ??= node.errors?.[0]?.message;
      return sequence(node.commands, frame);
    case 'CompoundList':
      return sequence(node.commands, frame);
    case 'Statement':
      return visit(node.command, node.background ? subshell(frame, FORM.background) : frame);
    case 'AndOr':
      return andOr(node, frame);
    case 'Pipeline':
      return pipeline(node, frame);
    case 'Command':
      return followCommand(node, frame);
    case 'Subshell':
      return visit(node.body, subshell(frame));
    case 'Coproc':
      return visit(node.body, subshell(frame, FORM.background));
    case 'Redirected': {
      const stdin = followRedirects(node.redirects, addStep(frame, [], ''), frame);
      return visit(node.command, derive(frame, { stdin }));
    }
    case 'Function':
      return define(node, frame);
    case 'For':
    case 'Select':
      return forEach(node, frame);
    case 'While':
    case 'ArithmeticFor':
      return loop(frame, (inside) => children(node, inside));
    case 'If':
    case 'Case':
      return maybe(frame, (inside) =>
        forEachChild(node, (branch) => maybe(inside, (taken) => visit(branch, taken))),
      );
    case 'TestCommand':
    case 'ArithmeticCommand':
      addStep(frame, [], node.type === 'TestCommand' ? '[[ … ]]' : '(( … ))');
      return children(node, frame);
    case 'Word':
      if (hidesCode(expandText(node, frame))) addStep(frame, [], node.text).effects.push({ kind: 'opaque' });
      return;
    case 'ArithmeticBinary':
      if (node.left.type === 'ArithmeticWord' && /^[^=!<>]*=$/.test(node.operator))
        frame.scope.assign(node.left.value, NAMES, false);
      return children(node, frame);
    case 'ParameterExpansion':
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return void expandPart(node, frame, true);
    case 'ArithmeticCommandExpansion':
      return void substitute(node.script, frame);
    default:
      return children(node, frame);
  }
}
