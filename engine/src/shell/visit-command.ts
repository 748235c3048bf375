import { expandHereDoc, expandText, expandWord } from './expand.ts';
import {
  addCommand,
  deriveFrame,
  deriveSubshell,
  visitNode,
  deriveAtPosition,
  type WalkFrame,
} from './frame.ts';
import type { SimpleCommand } from './model.ts';
import { predictFileContent, predictOutput } from './predict-output.ts';
import { isNameLike } from './scope.ts';
import { POSITION } from './simple-command.ts';
import { parseScript, type Assignment, type Command, type Redirect, type Redirection } from './syntax.ts';
import { TableAnalyzer } from './table-analyzer.ts';
import { analyzeVariable, hidesCode } from './variables.ts';
import { ANY_NAMES, PIPE_PATH, ANY_TEXT, joinPath } from './words.ts';

type VariableList = readonly (readonly [name: string, value: string])[];

const DESCRIPTOR = /^(?:\d+-?|-)$/;
/** In `"$DIR/app"` the variable is only a folder, and the program's name is written out. */
const STARTS_WITH_EXPANSION = /^"?(?:`|\$(?!\{?(?:HOME|PWD)\b|'|\{?\w+\}?"?\/[\w./-]+"?$))/;

/** Notes the files of one redirect, and returns what it would put on standard input. */
function recordRedirectFiles(
  { operator, target }: Redirect,
  command: SimpleCommand,
  frame: WalkFrame,
): string {
  const from = frame.commands.length;
  const words = target ? expandWord(target, frame) : [];
  for (const word of words) {
    if (operator.endsWith('&') && DESCRIPTOR.test(word)) continue;
    const path = joinPath(command.cwd, word);
    frame.walk.spend(path.length);
    if (operator.includes('>')) command.fileOperations.push({ kind: 'write', path, redirect: true });
    else command.inputFiles.push(path);
  }
  return words[0] === PIPE_PATH
    ? predictOutput(frame.commands.slice(from))
    : predictFileContent(command.inputFiles.slice(-1));
}

/** Notes what the redirections do, and returns what is then on standard input. */
export function visitRedirects(
  redirects: readonly Redirection[],
  command: SimpleCommand,
  frame: WalkFrame,
): string {
  let { stdin } = frame;
  for (const redirect of redirects) {
    let text: string;
    if (redirect.type === 'Redirect') text = recordRedirectFiles(redirect, command, frame);
    else if (redirect.type === 'HereString') text = redirect.target ? expandText(redirect.target, frame) : '';
    else {
      if (!redirect.closing) frame.walk.syntaxError ??= 'a here-document has no end';
      text = expandHereDoc(redirect, frame);
    }
    const { descriptor, operator } = redirect;
    if (!operator.startsWith('<') || (descriptor && !('value' in descriptor && descriptor.value === 0)))
      continue;
    stdin = text;
    command.input = redirect.type === 'Redirect' ? undefined : text;
  }
  return stdin;
}

function expandAssignment({ name, value, index, append, text }: Assignment, frame: WalkFrame): string {
  if (index) visitNode(index, frame);
  if (value.type === 'Word' && !index)
    return (append ? frame.scope.getValue(name) : '') + expandText(value, frame);
  const elements = (value.type === 'Word' ? [value] : value.elements).flatMap((word) =>
    expandWord(word, frame),
  );
  if (append || index) elements.push(frame.scope.getAssigned(name) ?? '');
  if (elements.some(hidesCode)) addCommand(frame, [], text).effects.push({ kind: 'opaque' });
  return elements.every(isNameLike) ? ANY_NAMES : ANY_TEXT;
}

/** An analyzer for one command. Whatever that command starts is collected in its `inner` list. */
export function createAnalyzer(
  command: SimpleCommand,
  frame: WalkFrame,
  exported: VariableList = [],
): TableAnalyzer {
  const { walk, scope } = frame;
  /** Given a folder, the frame is that of a new process. Otherwise it shares this shell's variables. */
  const createInnerFrame = (cwd: string | undefined): WalkFrame => {
    const inner = deriveFrame(cwd === undefined ? frame : deriveSubshell(frame), { commands: command.inner });
    if (cwd !== undefined) inner.scope.cwd = cwd;
    walk.spend(exported.length);
    for (const [name, value] of exported) inner.scope.assign(name, value, cwd !== undefined);
    return inner;
  };
  return new TableAnalyzer(command, {
    scope,
    project: walk.project,
    stdin: frame.stdin,
    spend: walk.spend,
    assign: (name, value) => scope.assign(name, value, frame.alwaysRuns),
    runCommand: (words, cwd) =>
      walk.runNested(() => {
        const inner = createInnerFrame(cwd);
        const next = addCommand(inner, words, words.join(' '));
        next.input = command.input;
        walk.spend(next.input?.length ?? 0);
        createAnalyzer(next, inner).analyze();
      }),
    runScript(text, cwd, positional) {
      walk.spend(text.length);
      const inner = createInnerFrame(cwd);
      if (cwd !== undefined) inner.scope.positional = positional;
      visitNode(parseScript(text), inner);
    },
  });
}

/** Expands a simple command's words and redirects, then analyzes its program or the function that it calls. */
export function visitCommand(node: Command, frame: WalkFrame): void {
  const { scope } = frame;
  const assignments = node.prefix.filter((part) => part.type === 'Assignment');
  const words: string[] = [];
  let written = '';
  for (const { text } of assignments) written += written ? ` ${text}` : text;
  const addWord = (word: Command['args'][number]): void => {
    written += written ? ` ${word.text}` : word.text;
    if (word.type !== 'Word') words.push(`${word.name}=${expandAssignment(word, frame)}`);
    else for (const expanded of expandWord(word, frame)) words.push(expanded);
  };
  if (node.name) {
    addWord(node.name);
    node.args.forEach(addWord);
  }
  const variables: VariableList = assignments.map((assignment) => {
    const value = expandAssignment(assignment, frame);
    if (!node.name) scope.assign(assignment.name, value, frame.alwaysRuns);
    return [assignment.name, value];
  });
  const command = addCommand(frame, words, written);
  const stdin = visitRedirects(node.redirects, command, frame);
  const inside = stdin === frame.stdin ? frame : deriveFrame(frame, { stdin });
  const analyzer = createAnalyzer(command, inside, variables);
  for (const [name, value] of variables) {
    command.variables.push(`${name}=${value}`);
    analyzeVariable(analyzer, name, value);
  }
  if (node.name && STARTS_WITH_EXPANSION.test(node.name.text)) analyzer.markUnnamedProgram();

  const body = scope.getFunction(words[0] ?? '');
  if (body) {
    const { positional } = scope;
    command.words = command.canonical = [];
    scope.positional = words.slice(1);
    for (const [name, value] of variables) scope.assign(name, value, false);
    visitNode(body, deriveAtPosition(inside, POSITION.nested, false));
    scope.positional = positional;
  } else analyzer.analyze();
  for (const { kind, path } of command.fileOperations)
    if (kind === 'folder' || kind === 'create') (frame.walk.createdFolders ??= new Set()).add(path);
}
