import { Call } from './call.ts';
import { expandHereDoc, expandText, expandWord } from './expand.ts';
import { addStep, derive, subshell, visit, within, type Frame } from './frame.ts';
import { contentOf, outputOf } from './output.ts';
import { isNameLike } from './scope.ts';
import { FORM, type Step } from './step.ts';
import { parseScript, type Assignment, type Command, type Redirect, type Redirection } from './syntax.ts';
import { describeVariable, hidesCode } from './variables.ts';
import { NAMES, PIPE, TEXT, joinPath } from './words.ts';

type Variables = readonly (readonly [name: string, value: string])[];

const DESCRIPTOR = /^(?:\d+-?|-)$/;
const STARTS_WITH_EXPANSION = /^"?(?:`|\$(?!\{?(?:HOME|PWD)\b|'))/;

/** Notes the files of one redirect, and returns what it would put on standard input. */
function openFiles({ operator, target }: Redirect, step: Step, frame: Frame): string {
  const from = frame.steps.length;
  const words = target ? expandWord(target, frame) : [];
  for (const word of words) {
    if (operator.endsWith('&') && DESCRIPTOR.test(word)) continue;
    const path = joinPath(step.cwd, word);
    frame.reading.spend(path.length);
    if (operator.includes('>')) step.touches.push({ how: 'write', path, redirect: true });
    else step.sources.push(path);
  }
  return words[0] === PIPE ? outputOf(frame.steps.slice(from)) : contentOf(step.sources.slice(-1));
}

/** Notes what the redirections do, and returns what is then on standard input. */
export function followRedirects(redirects: readonly Redirection[], step: Step, frame: Frame): string {
  let { stdin } = frame;
  for (const redirect of redirects) {
    let text: string;
    if (redirect.type === 'Redirect') text = openFiles(redirect, step, frame);
    else if (redirect.type === 'HereString') text = redirect.target ? expandText(redirect.target, frame) : '';
    else {
      if (!redirect.closing) frame.reading.syntaxError ??= 'a here-document has no end';
      text = expandHereDoc(redirect, frame);
    }
    const { descriptor, operator } = redirect;
    if (!operator.startsWith('<') || (descriptor && !('value' in descriptor && descriptor.value === 0)))
      continue;
    stdin = text;
    step.input = redirect.type === 'Redirect' ? undefined : text;
  }
  return stdin;
}

function valueOf({ name, value, index, append, text }: Assignment, frame: Frame): string {
  if (index) visit(index, frame);
  if (value.type === 'Word' && !index)
    return (append ? frame.scope.value(name) : '') + expandText(value, frame);
  const elements = (value.type === 'Word' ? [value] : value.elements).flatMap((word) =>
    expandWord(word, frame),
  );
  if (append || index) elements.push(frame.scope.assigned(name) ?? '');
  if (elements.some(hidesCode)) addStep(frame, [], text).effects.push({ kind: 'opaque' });
  return elements.every(isNameLike) ? NAMES : TEXT;
}

/** A call for a step, through which the commands that it starts become its inner steps. */
export function callFor(step: Step, frame: Frame, exported: Variables = []): Call {
  const { reading, scope } = frame;
  /** With a folder, a new process; without, this shell itself. */
  const inside = (cwd: string | undefined): Frame => {
    const inner = derive(cwd === undefined ? frame : subshell(frame), { steps: step.inner });
    if (cwd !== undefined) inner.scope.cwd = cwd;
    reading.spend(exported.length);
    for (const [name, value] of exported) inner.scope.assign(name, value, cwd !== undefined);
    return inner;
  };
  return new Call(step, {
    scope,
    stdin: frame.stdin,
    spend: reading.spend,
    assign: (name, value) => scope.assign(name, value, frame.sure),
    command: (words, cwd) =>
      reading.deeper(() => {
        const inner = inside(cwd);
        const next = addStep(inner, words, words.join(' '));
        next.input = step.input;
        reading.spend(next.input?.length ?? 0);
        callFor(next, inner).describe();
      }),
    script(text, cwd, positional) {
      reading.spend(text.length);
      const inner = inside(cwd);
      if (cwd !== undefined) inner.scope.positional = positional;
      visit(parseScript(text), inner);
    },
  });
}

export function followCommand(node: Command, frame: Frame): void {
  const { scope } = frame;
  const assignments = node.prefix.filter((part) => part.type === 'Assignment');
  const words: string[] = [];
  let written = '';
  for (const { text } of assignments) written += written ? ` ${text}` : text;
  for (const word of node.name ? [node.name, ...node.args] : []) {
    written += written ? ` ${word.text}` : word.text;
    if (word.type !== 'Word') words.push(`${word.name}=${valueOf(word, frame)}`);
    else for (const expanded of expandWord(word, frame)) words.push(expanded);
  }
  const variables: Variables = assignments.map((assignment) => {
    const value = valueOf(assignment, frame);
    if (!node.name) scope.assign(assignment.name, value, frame.sure);
    return [assignment.name, value];
  });
  const step = addStep(frame, words, written);
  const stdin = followRedirects(node.redirects, step, frame);
  const inside = stdin === frame.stdin ? frame : derive(frame, { stdin });
  const call = callFor(step, inside, variables);
  for (const [name, value] of variables) {
    step.variables.push(`${name}=${value}`);
    describeVariable(call, name, value);
  }
  if (node.name && STARTS_WITH_EXPANSION.test(node.name.text)) call.unnamedProgram();

  const body = scope.functionNamed(words[0] ?? '');
  if (body) {
    const { positional } = scope;
    step.words = step.canonical = [];
    scope.positional = words.slice(1);
    for (const [name, value] of variables) scope.assign(name, value, false);
    visit(body, within(inside, FORM.nested, false));
    scope.positional = positional;
  } else call.describe();
  for (const { how, path } of step.touches)
    if (how === 'folder' || how === 'create') frame.reading.folders.add(path);
}
