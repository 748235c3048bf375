import { CLOSE, COMMA, OPEN, expandBraces } from './braces.ts';
import { addStep, derive, subshell, visit, type Frame } from './frame.ts';
import { outputOf } from './output.ts';
import { isNameLike, type Scope } from './scope.ts';
import { FORM } from './step.ts';
import type { HereDoc, ParameterExpansionPart, ParsedScript, Word, WordPart } from './syntax.ts';
import { GLOB, HOME, NAMES, PIPE, TEXT, WORDS } from './words.ts';

/** Where an unquoted value falls into separate words. */
const SPLIT = '\ufde3';
const IN_BRACES: Record<string, string> = { '{': OPEN, ',': COMMA, '}': CLOSE, '*': GLOB, '?': GLOB };

const markBraces = (text: string): string =>
  text.replace(/\\([^])|[{,}*?]/g, (char, escaped?: string) => escaped ?? IN_BRACES[char] ?? char);

/** Follows a substitution's commands and returns what it would print. */
export function substitute(script: ParsedScript | undefined, frame: Frame): string {
  const from = frame.steps.length;
  frame.reading.spend(script ? script.end - script.pos : 0);
  if (script) visit(script, derive(subshell(frame, FORM.substituted), { piped: false }));
  else frame.reading.syntaxError ??= 'a substitution cannot be read';
  return outputOf(frame.steps.slice(from));
}

const evaluates = (text: string, frame: Frame): void =>
  void addStep(frame, [], text).effects.push({ kind: 'opaque' });

function unquoted(value: string, scope: Scope): string {
  if (scope.assigned('IFS') !== undefined && value !== NAMES) return WORDS;
  return value.replaceAll(TEXT, WORDS).replace(/[*?]/g, GLOB).replace(/\s+/g, SPLIT);
}

function variable(name: string, { scope }: Frame): string {
  if (name === '@' || name === '*') return scope.positional?.join(SPLIT) ?? WORDS;
  return scope.value(name);
}

function parameter(part: ParameterExpansionPart, frame: Frame): string {
  const { operation, prefix, index } = part;
  const value = variable(part.parameter, frame);
  if (index) visit(index, frame);
  if (prefix === '!' && !index) addStep(frame, [], part.text).dumpsEnvironment = true;
  if (operation?.type === 'Unknown' || (operation?.type === 'Transform' && operation.operand.value === 'P'))
    evaluates(part.text, frame);
  if (operation?.type === 'Default') {
    const other = expandText(operation.operand, frame);
    if (operation.operator.endsWith('='))
      frame.scope.assign(part.parameter, isNameLike(other) ? NAMES : TEXT, false);
    if (prefix) return TEXT;
    if (operation.operator.endsWith('?')) return value;
    if (!operation.operator.endsWith('+') && /^[\ufdd4-\ufdd7]/.test(value)) return value;
    return isNameLike(value) && isNameLike(other) ? NAMES : TEXT;
  }
  let added = '';
  if (operation?.type === 'Replace') {
    visit(operation.pattern, frame);
    added = expandText(operation.replacement, frame);
  } else if (operation) visit(operation, frame);
  if (prefix) return prefix === '#' ? NAMES : TEXT;
  if (!operation && !index) return value;
  return isNameLike(value) && isNameLike(added) ? NAMES : index ? WORDS : TEXT;
}

export function expandPart(part: WordPart, frame: Frame, quoted: boolean): string {
  const filled = (value: string): string => {
    frame.reading.spend(value.length);
    return quoted ? value : unquoted(value, frame.scope);
  };
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, frame, true);
    case 'SimpleExpansion':
      return filled(variable(part.text.slice(1), frame));
    case 'ParameterExpansion':
      return filled(parameter(part, frame));
    case 'CommandExpansion':
      return filled(substitute(part.script, frame));
    case 'ProcessSubstitution':
      substitute(part.script, frame);
      return PIPE;
    case 'ArithmeticExpansion':
      visit(part, frame);
      return NAMES;
    case 'ExtendedGlob':
      // zsh reads `*(e:…:)` and `*(+name)` as code to run for each file.
      if (/^[^|]{0,8}?(?:e[^\w|.*-]|\+\w)/.test(part.pattern)) evaluates(part.text, frame);
      visit(part, frame);
      return GLOB;
    case 'Glob':
      if (part.parts) visit(part, frame);
      return GLOB;
    case 'BraceExpansion': {
      if (!part.parts) return markBraces(part.text);
      const pieces = part.parts.map((inner) =>
        inner.type === 'Literal' ? markBraces(inner.text) : expandPart(inner, frame, quoted),
      );
      return OPEN + pieces.join('') + CLOSE;
    }
  }
}

function expandParts(parts: readonly WordPart[], frame: Frame, quoted: boolean): string {
  let text = '';
  for (const part of parts) text += expandPart(part, frame, quoted);
  return text;
}

function withHome(text: string, word: Word, { scope }: Frame): string {
  if (!text.startsWith('~') || !/^[~{]/.test(word.text)) return text;
  const user = /^~[^/]*/.exec(text)?.[0] ?? '~';
  const folder = user === '~' ? scope.value('HOME') : user === '~+' ? scope.cwd : user === '~-' ? TEXT : HOME;
  return folder + text.slice(user.length);
}

/** The words that one typed word becomes as an argument. */
export function expandWord(word: Word, frame: Frame): string[] {
  frame.reading.spend(word.text.length);
  if (!word.parts) return [withHome(word.value, word, frame)];
  const whole = expandParts(word.parts, frame, false);
  const keepsEmpty = /["']/.test(word.text) && !whole.includes(SPLIT) && !word.text.includes('$@');
  return expandBraces(whole, frame.reading.spend)
    .flatMap((text) => withHome(text, word, frame).split(SPLIT))
    .filter((text) => text !== '' || keepsEmpty);
}

/** A word where the shell does not split it, as in an assignment. */
export function expandText(word: Word, frame: Frame): string {
  frame.reading.spend(word.text.length);
  const text = word.parts ? expandParts(word.parts, frame, true) : word.value;
  return withHome(text.includes(OPEN) ? TEXT : text.replaceAll(SPLIT, ' '), word, frame);
}

export function expandHereDoc({ body, delimiter }: HereDoc, frame: Frame): string {
  frame.reading.spend(body.text.length);
  if (body.parts) return expandParts(body.parts, frame, true).replaceAll(SPLIT, ' ');
  return delimiter?.quoted ? body.text : body.text.replace(/\\\n|\\([$`\\])/g, '$1');
}
