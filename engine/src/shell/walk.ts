import { LIMITS } from '../limits.ts';
import { Call, type Shell } from './call.ts';
import { expandHereDoc, expandText, expandWord, type Expansion } from './expand.ts';
import { outputOf } from './output.ts';
import { Scope, isNameLike } from './scope.ts';
import type { Step } from './step.ts';
import { TOO_DEEP, TooComplex, forEachChild, parseScript } from './syntax.ts';
import type * as Syntax from './syntax.ts';
import { describeVariable, hidesCode } from './variables.ts';
import { NAMES, TEXT, joinPath } from './words.ts';

/** The surroundings of a node. */
interface Frame {
  steps: Step[];
  scope: Scope;
  form: string;
  /** Whatever comes later in this shell runs only after this has. */
  sure: boolean;
  looping: boolean;
  stdin: string;
  piped: boolean;
}

/** Functions, loops and variables can multiply a command's text. This bounds the total, in characters. */
const BUDGET = 16 * LIMITS.commandBytes;
const STEP_COST = 16;
/** One level of nesting is several nodes. */
const DEEPEST = 4 * LIMITS.nesting;
/** A `for` over literal words is followed word by word, up to this much text in all. */
const UNROLLED = 8192;
const DESCRIPTOR = /^(?:\d+-?|-)$/;

const subshell = (frame: Frame, form = ''): Frame => ({
  ...frame,
  scope: new Scope(frame.scope),
  form: frame.form + form,
  sure: true,
});

/** Turns a syntax tree into the simple commands that it may run. */
export class Walk {
  readonly steps: Step[] = [];
  syntaxError: string | undefined;
  #spent = 0;
  #depth = 0;

  read(text: string): void {
    const frame = { steps: this.steps, scope: new Scope(), form: '', sure: true, looping: false };
    this.#visit(parseScript(text), { ...frame, stdin: TEXT, piped: false });
  }

  readonly #spend = (work: number): void => {
    this.#spent += work;
    if (this.#spent > BUDGET) throw new TooComplex('The command expands to too much to be judged.');
  };

  #deeper(action: () => void): void {
    if (++this.#depth > DEEPEST) throw new TooComplex(TOO_DEEP);
    this.#spend(1);
    action();
    this.#depth--;
  }

  #visit(node: Syntax.SyntaxNode, frame: Frame): void {
    this.#deeper(() => this.#node(node, frame));
  }

  #children(node: Syntax.SyntaxNode, frame: Frame): void {
    forEachChild(node, (child) => this.#visit(child, frame));
  }

  #node(node: Syntax.SyntaxNode, frame: Frame): void {
    switch (node.type) {
      case 'Script':
        this.syntaxError ??= node.errors?.[0]?.message;
        return this.#sequence(node.commands, frame);
      case 'CompoundList':
        return this.#sequence(node.commands, frame);
      case 'Statement':
        return this.#visit(node.command, node.background ? subshell(frame, 'b') : frame);
      case 'AndOr':
        return this.#andOr(node, frame);
      case 'Pipeline':
        return this.#pipeline(node, frame);
      case 'Command':
        return this.#command(node, frame);
      case 'Subshell':
        return this.#visit(node.body, subshell(frame));
      case 'BraceGroup':
        return this.#visit(node.body, frame);
      case 'Coproc':
        return this.#visit(node.body, subshell(frame, 'b'));
      case 'Redirected':
        return this.#redirected(node, frame);
      case 'Function':
        return this.#define(node, frame);
      case 'For':
      case 'Select':
        return this.#for(node, frame);
      case 'While':
      case 'ArithmeticFor':
        return this.#loop(frame, (inside) => this.#children(node, inside));
      case 'If':
      case 'Case':
      case 'Elif':
      case 'CaseItem':
        return this.#maybe(frame, (inside) => this.#children(node, inside));
      case 'TestCommand':
      case 'ArithmeticCommand':
        this.#add(frame, [], node.type === 'TestCommand' ? '[[ … ]]' : '(( … ))');
        return this.#children(node, frame);
      case 'Word':
        if (hidesCode(expandText(node, this.#expansion(frame)))) this.#flag(frame, node.text, 'evaluates');
        return;
      case 'ArithmeticBinary':
        if (node.left.type === 'ArithmeticWord' && /^[^=!<>]*=$/.test(node.operator))
          frame.scope.assign(node.left.value, NAMES, frame.sure);
        return this.#children(node, frame);
      case 'ParameterExpansion':
        if (node.prefix === '!') this.#flag(frame, node.text, 'indirect');
        return this.#children(node, frame);
      case 'CommandExpansion':
      case 'ArithmeticCommandExpansion':
      case 'ProcessSubstitution':
        return void this.#substitute(node.script, frame);
      default:
        return this.#children(node, frame);
    }
  }

  #sequence(statements: readonly Syntax.Statement[], frame: Frame): void {
    const followed = { ...frame, form: `${frame.form};` };
    statements.forEach((statement, index) => {
      const before = frame.scope.cwd;
      this.#visit(statement, index < statements.length - 1 ? followed : frame);
      if (frame.scope.cwd !== before && !endsUnlessDone(statement)) frame.scope.fallback ??= before;
    });
  }

  #andOr({ commands, operators }: Syntax.AndOr, frame: Frame): void {
    const { scope } = frame;
    const start = scope.cwd;
    const lastOr = operators.lastIndexOf('||');
    commands.forEach((command, index) => {
      const form = frame.form + (lastOr >= 0 ? 'o' : index < operators.length ? '&' : '');
      const inside = { ...frame, form, sure: frame.sure && index === 0 };
      if (operators[index - 1] !== '||') return this.#visit(command, inside);
      const { cwd, fallback } = scope;
      if (cwd !== start) scope.cwd = index === 1 ? start : TEXT;
      const otherwise = scope.cwd;
      this.#visit(command, inside);
      scope.cwd = scope.cwd === otherwise ? cwd : TEXT;
      scope.fallback = fallback ?? (cwd === start || exits(command) ? undefined : start);
    });
  }

  #pipeline({ commands, prefixes }: Syntax.Pipeline, frame: Frame): void {
    const form = prefixes.some(({ type }) => type === 'Negation') ? '!' : '';
    let { stdin, piped } = frame;
    for (const command of commands) {
      if (commands.length === 1) return this.#visit(command, { ...frame, form: frame.form + form });
      const from = frame.steps.length;
      this.#visit(command, { ...subshell(frame, `${form}|`), stdin, piped });
      const printed = outputOf(frame.steps.slice(from));
      stdin = command === commands[0] || stdin !== TEXT ? printed : TEXT;
      piped = true;
    }
  }

  /** Follows code that may or may not run. */
  #maybe(frame: Frame, body: (inside: Frame) => void): void {
    const { scope } = frame;
    const before = scope.cwd;
    body({ ...frame, form: `${frame.form}?`, sure: false });
    if (scope.cwd !== before) scope.cwd = TEXT;
  }

  /** A second round sees what the first assigned; the outermost loop repeats the inner ones with it. */
  #loop(frame: Frame, body: (inside: Frame) => void): void {
    const { revision } = frame.scope;
    this.#maybe({ ...frame, looping: true }, body);
    if (!frame.looping && frame.scope.revision !== revision) this.#maybe({ ...frame, looping: true }, body);
  }

  #for(node: Syntax.For | Syntax.Select, frame: Frame): void {
    const expansion = this.#expansion(frame);
    const listed = node.wordlist?.flatMap((word) => expandWord(word, expansion));
    const values = listed ?? frame.scope.positional ?? [TEXT];
    const unroll = !frame.looping && values.length > 0 && values.length * (node.end - node.pos) <= UNROLLED;
    for (const value of unroll ? values : [values.every(isNameLike) ? NAMES : TEXT]) {
      const step = this.#add({ ...frame, form: `${frame.form}?` }, [], `for ${node.name.value}`);
      describeVariable(this.#call(step, frame), node.name.value, value);
      frame.scope.assign(node.name.value, value, true);
      this.#loop(frame, (inside) => this.#visit(node.body, inside));
    }
  }

  /** The body is judged here in case it is never seen to be called, and again at each call. */
  #define(node: Syntax.Function, frame: Frame): void {
    this.#add(frame, [], `${node.name.value}()`);
    const inside = subshell(frame, '?');
    inside.scope.positional = Array<string>(9).fill(NAMES);
    this.#visit(node.body, inside);
    if (frame.sure) frame.scope.define(node.name.value, node.body);
  }

  #redirected(node: Syntax.Redirected, frame: Frame): void {
    const step = this.#add(frame, [], 'The redirect');
    const stdin = this.#redirect(node.redirects, step, frame);
    this.#visit(node.command, { ...frame, stdin });
  }

  /** Notes what the redirections do, and returns what they put on standard input. */
  #redirect(redirects: readonly Syntax.Redirection[], step: Step, frame: Frame): string {
    const expansion = this.#expansion(frame);
    let { stdin } = frame;
    for (const redirect of redirects) {
      const onStdin =
        !redirect.descriptor || ('value' in redirect.descriptor && redirect.descriptor.value === 0);
      if (redirect.type !== 'Redirect') {
        if (redirect.type === 'HereDoc' && !redirect.closing)
          this.syntaxError ??= 'a here-document has no end';
        const text =
          redirect.type === 'HereDoc'
            ? expandHereDoc(redirect, expansion)
            : redirect.target && expandText(redirect.target, expansion);
        if (onStdin) stdin = step.input = text ?? '';
        continue;
      }
      const from = frame.steps.length;
      for (const target of redirect.target ? expandWord(redirect.target, expansion) : []) {
        const path = joinPath(step.cwd, target);
        this.#spend(path.length);
        if (redirect.operator.startsWith('<') && onStdin) {
          stdin = target === '/dev/fd/63' ? outputOf(frame.steps.slice(from)) : TEXT;
          step.input = undefined;
        }
        if (redirect.operator.endsWith('&') && DESCRIPTOR.test(target)) continue;
        if (redirect.operator.includes('>')) step.touches.push({ how: 'write', path, redirect: true });
        else step.sources.push(path);
      }
    }
    return stdin;
  }

  #command(node: Syntax.Command, frame: Frame): void {
    const expansion = this.#expansion(frame);
    const assignments = node.prefix.filter((part) => part.type === 'Assignment');
    const typed = node.name ? [node.name, ...node.args] : [];
    const words = typed.flatMap((word) =>
      word.type === 'Word' ? expandWord(word, expansion) : `${word.name}=${this.#value(word, frame)}`,
    );
    const values = assignments.map((assignment) => {
      const value = this.#value(assignment, frame);
      if (!node.name) frame.scope.assign(assignment.name, value, frame.sure);
      return [assignment.name, value] as const;
    });
    const step = this.#add(frame, words, [...assignments, ...typed].map(({ text }) => text).join(' '));
    const stdin = this.#redirect(node.redirects, step, frame);
    const call = this.#call(step, { ...frame, stdin }, values);
    for (const [name, value] of values) {
      step.variables.push(`${name}=${value}`);
      describeVariable(call, name, value);
    }
    if (node.name?.parts && /^"?(?:`|\$(?!\{?(?:HOME|PWD)\b|'))/.test(node.name.text))
      call.does('opaque', 'runs a program whose name is not written out');
    const body = frame.scope.functionNamed(words[0] ?? '');
    if (!body) return call.describe();
    const { positional } = frame.scope;
    frame.scope.positional = words.slice(1);
    step.words = step.canonical = [];
    this.#visit(body, { ...frame, stdin, form: `${frame.form}?` });
    frame.scope.positional = positional;
  }

  #value({ name, value, index, append }: Syntax.Assignment, frame: Frame): string {
    const expansion = this.#expansion(frame);
    if (index) this.#visit(index, frame);
    if (value.type === 'Word' && !index)
      return (append ? frame.scope.value(name) : '') + expandText(value, expansion);
    const elements = (value.type === 'Word' ? [value] : value.elements).flatMap((word) =>
      expandWord(word, expansion),
    );
    if (append || index) elements.push(frame.scope.assigned(name) ?? '');
    if (elements.some(hidesCode)) this.#flag(frame, name, 'evaluates');
    return elements.every(isNameLike) ? NAMES : TEXT;
  }

  #call(step: Step, frame: Frame, exported: readonly (readonly [string, string])[] = []): Call {
    /** With a folder, a new process; without, this shell itself. */
    const inside = (cwd: string | undefined): Frame => {
      const inner = { ...(cwd === undefined ? frame : subshell(frame)), steps: step.inner };
      if (cwd !== undefined) inner.scope.cwd = cwd;
      this.#spend(exported.length);
      for (const [name, value] of exported) inner.scope.assign(name, value, cwd !== undefined);
      return inner;
    };
    const shell: Shell = {
      scope: frame.scope,
      stdin: frame.stdin,
      spend: this.#spend,
      assign: (name, value) => frame.scope.assign(name, value, frame.sure),
      command: (words, cwd) =>
        this.#deeper(() => {
          const inner = inside(cwd);
          const next = this.#add(inner, words, words.join(' '));
          next.input = step.input;
          this.#call(next, inner).describe();
        }),
      script: (text, cwd, positional) => {
        this.#spend(text.length);
        const inner = inside(cwd);
        if (cwd !== undefined) inner.scope.positional = positional;
        this.#visit(parseScript(text), inner);
      },
    };
    return new Call(step, shell);
  }

  #add({ steps, scope, form, piped }: Frame, words: string[], written: string): Step {
    this.#spend(STEP_COST + written.length);
    const step: Step = {
      words,
      written,
      canonical: words,
      variables: [],
      cwd: scope.cwd,
      fallback: scope.fallback,
      form,
      piped,
      input: undefined,
      program: undefined,
      effects: [],
      touches: [],
      sources: [],
      searches: [],
      dumpsEnvironment: false,
      inner: [],
    };
    steps.push(step);
    return step;
  }

  #substitute(script: Syntax.ParsedScript | undefined, frame: Frame): string {
    const from = frame.steps.length;
    if (script) this.#visit(script, { ...subshell(frame, '$'), piped: false });
    else this.syntaxError ??= 'a substitution cannot be read';
    return outputOf(frame.steps.slice(from));
  }

  #flag(frame: Frame, text: string, as: 'evaluates' | 'indirect'): void {
    const step = this.#add(frame, [], text);
    if (as === 'indirect') step.dumpsEnvironment = true;
    else step.effects.push({ kind: 'opaque' });
  }

  #expansion(frame: Frame): Expansion {
    return {
      scope: frame.scope,
      spend: this.#spend,
      substitute: (script) => this.#substitute(script, frame),
      visit: (node) =>
        this.#deeper(() => (node.type === 'Word' ? this.#node(node, frame) : this.#children(node, frame))),
      assign: (name, value) => frame.scope.assign(name, isNameLike(value) ? NAMES : TEXT, false),
      flag: (text, as) => this.#flag(frame, text, as),
    };
  }
}

const exits = (node: Syntax.SyntaxNode): boolean =>
  node.type === 'Command' && (node.name?.value === 'exit' || node.name?.value === 'return');

/** Whether the statement is of the form `cd x || exit`. */
function endsUnlessDone({ command }: Syntax.Statement): boolean {
  const last = command.type === 'AndOr' && command.operators.at(-1) === '||' && command.commands.at(-1);
  return last ? exits(last) : false;
}
