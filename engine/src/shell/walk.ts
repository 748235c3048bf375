import { expandPart, expandText, expandWord, expandSubstitution } from './expand.ts';
import {
  addCommand,
  deriveFrame,
  deriveSubshell,
  visitNode,
  deriveAtPosition,
  type WalkFrame,
} from './frame.ts';
import { predictPipedInput } from './predict-output.ts';
import { isNameLike } from './scope.ts';
import { POSITION } from './simple-command.ts';
import { forEachChild } from './syntax.ts';
import { analyzeVariable, hidesCode } from './variables.ts';
import { createAnalyzer, visitCommand, visitRedirects } from './visit-command.ts';
import { ANY_NAMES, TEMP_FOLDER, ANY_TEXT, ANY_WORDS } from './words.ts';
import type * as Syntax from './syntax.ts';

/** A `for` over literal words is followed word by word, up to this much text in all. */
const MAX_UNROLLED_TEXT = 8192;

const visitChildren = (node: Syntax.SyntaxNode, frame: WalkFrame): void =>
  forEachChild(node, (child) => visitNode(child, frame));

const getProgramName = (node: Syntax.SyntaxNode | undefined): string | undefined =>
  node?.type === 'Command' ? node.name?.value : undefined;

const isExit = (node: Syntax.SyntaxNode | undefined): boolean =>
  ['exit', 'return'].includes(getProgramName(node) ?? '');

/** Whether what follows a statement that changed folder can only run in the new one. */
function hasSurelyChangedFolder({ command }: Syntax.Statement, { scope, walk }: WalkFrame): boolean {
  if (walk.createdFolders?.has(scope.cwd)) return true;
  const chain = command.type === 'AndOr' ? command : undefined;
  if (chain?.operators.at(-1) === '||') return isExit(chain.commands.at(-1));
  return (
    getProgramName(chain?.commands[0] ?? command) === 'cd' &&
    (scope.cwd === '/tmp' || scope.cwd === TEMP_FOLDER)
  );
}

function visitSequence(statements: readonly Syntax.Statement[], frame: WalkFrame): void {
  const { scope } = frame;
  const followed = deriveAtPosition(frame, POSITION.then);
  statements.forEach((statement, index) => {
    const before = scope.cwd;
    visitNode(statement, index < statements.length - 1 ? followed : frame);
    if (scope.cwd !== before && !hasSurelyChangedFolder(statement, frame)) scope.fallbackCwd ??= before;
  });
}

function visitAndOr({ commands, operators }: Syntax.AndOr, frame: WalkFrame): void {
  const { scope } = frame;
  const start = scope.cwd;
  const hasOr = operators.includes('||');
  commands.forEach((command, index) => {
    const mark = hasOr ? POSITION.or : index < operators.length ? POSITION.and : '';
    const inside = deriveAtPosition(frame, mark, frame.alwaysRuns && index === 0);
    if (operators[index - 1] !== '||') return visitNode(command, inside);
    // This runs because something before it failed, perhaps a `cd`.
    const { cwd, fallbackCwd } = scope;
    const otherwise = cwd === start || index === 1 ? start : ANY_TEXT;
    scope.cwd = otherwise;
    visitNode(command, inside);
    scope.cwd = scope.cwd === otherwise ? cwd : ANY_TEXT;
    scope.fallbackCwd = fallbackCwd ?? (cwd === start || isExit(command) ? undefined : start);
  });
}

function visitPipeline({ commands, prefixes }: Syntax.Pipeline, frame: WalkFrame): void {
  const mark = prefixes.some(({ type }) => type === 'Negation') ? POSITION.negated : '';
  let { stdin, piped } = frame;
  for (const command of commands) {
    if (commands.length === 1) return visitNode(command, deriveAtPosition(frame, mark));
    const from = frame.commands.length;
    visitNode(command, deriveFrame(deriveSubshell(frame, mark + POSITION.piped), { stdin, piped }));
    if (command === commands.at(-1)) return;
    const printed = predictPipedInput(frame.commands.slice(from));
    stdin = command === commands[0] || isNameLike(stdin) ? printed : ANY_TEXT;
    piped = true;
  }
}

/** Visits code that may or may not run. If it changes folder, the folder afterwards is unknown. */
function visitConditionally(frame: WalkFrame, body: (inside: WalkFrame) => void): void {
  const { scope } = frame;
  const before = scope.cwd;
  body(deriveAtPosition(frame, POSITION.nested, false));
  if (scope.cwd !== before) scope.cwd = ANY_TEXT;
}

/** Visits the body twice if it assigns variables, as the second round sees them. Inner loops leave that to the outermost. */
function visitLoop(frame: WalkFrame, body: (inside: WalkFrame) => void): void {
  const { revision } = frame.scope;
  const looping = deriveFrame(frame, { inLoop: true });
  visitConditionally(looping, body);
  if (!frame.inLoop && frame.scope.revision !== revision) visitConditionally(looping, body);
}

function visitForLoop(node: Syntax.For | Syntax.Select, frame: WalkFrame): void {
  const name = node.name.value;
  const values = node.wordlist?.flatMap((word) => expandWord(word, frame)) ??
    frame.scope.positional ?? [ANY_TEXT];
  frame.walk.spend(values.length);
  const unroll =
    !frame.inLoop &&
    frame.walk.hasSpareBudget &&
    values.length > 0 &&
    values.length * (node.end - node.pos) <= MAX_UNROLLED_TEXT;
  for (const value of unroll ? values : [values.every(isNameLike) ? ANY_NAMES : ANY_TEXT]) {
    analyzeVariable(
      createAnalyzer(addCommand(deriveAtPosition(frame, POSITION.nested), [], `for ${name}`), frame),
      name,
      value,
    );
    frame.scope.assign(name, value.replaceAll(ANY_WORDS, ANY_TEXT), true);
    visitLoop(frame, (inside) => visitNode(node.body, inside));
  }
}

/** The body is judged here in case it is never seen to be called, and again at each call. */
function visitFunction({ name, body }: Syntax.Function, frame: WalkFrame): void {
  addCommand(frame, [], `${name.value}()`);
  const inside = deriveSubshell(frame, POSITION.nested);
  inside.scope.positional = Array<string>(9).fill(ANY_NAMES);
  visitNode(body, inside);
  if (frame.alwaysRuns) frame.scope.defineFunction(name.value, body);
}

/** Collects the simple commands that a node may run. */
export function collectCommands(node: Syntax.SyntaxNode, frame: WalkFrame): void {
  switch (node.type) {
    case 'Script':
      frame.walk.syntaxError ??= node.errors?.[0]?.message;
      return visitSequence(node.commands, frame);
    case 'CompoundList':
      return visitSequence(node.commands, frame);
    case 'Statement':
      return visitNode(node.command, node.background ? deriveSubshell(frame, POSITION.background) : frame);
    case 'AndOr':
      return visitAndOr(node, frame);
    case 'Pipeline':
      return visitPipeline(node, frame);
    case 'Command':
      return visitCommand(node, frame);
    case 'Subshell':
      return visitNode(node.body, deriveSubshell(frame));
    case 'Coproc':
      return visitNode(node.body, deriveSubshell(frame, POSITION.background));
    case 'Redirected': {
      const stdin = visitRedirects(node.redirects, addCommand(frame, [], ''), frame);
      return visitNode(node.command, deriveFrame(frame, { stdin }));
    }
    case 'Function':
      return visitFunction(node, frame);
    case 'For':
    case 'Select':
      return visitForLoop(node, frame);
    case 'While':
    case 'ArithmeticFor':
      return visitLoop(frame, (inside) => visitChildren(node, inside));
    case 'If':
    case 'Case':
      return visitConditionally(frame, (inside) =>
        forEachChild(node, (branch) => visitConditionally(inside, (taken) => visitNode(branch, taken))),
      );
    case 'TestCommand':
    case 'ArithmeticCommand':
      addCommand(frame, [], node.type === 'TestCommand' ? '[[ … ]]' : '(( … ))');
      return visitChildren(node, frame);
    case 'Word':
      if (hidesCode(expandText(node, frame)))
        addCommand(frame, [], node.text).effects.push({ kind: 'opaque' });
      return;
    case 'ArithmeticBinary':
      if (node.left.type === 'ArithmeticWord' && /^[^=!<>]*=$/.test(node.operator))
        frame.scope.assign(node.left.value, ANY_NAMES, false);
      return visitChildren(node, frame);
    case 'ParameterExpansion':
    case 'CommandExpansion':
    case 'ProcessSubstitution':
      return void expandPart(node, frame, true);
    case 'ArithmeticCommandExpansion':
      return void expandSubstitution(node.script, frame);
    default:
      return visitChildren(node, frame);
  }
}
