import { CLOSE, COMMA, OPEN, expandBraces } from './braces.ts';
import { isNameLike, type Scope } from './scope.ts';
import type { HereDoc, ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from './syntax.ts';
import { GLOB, HOME, NAMES, TEXT, WORDS } from './words.ts';

/** What expanding a word needs from the walk around it. */
export interface Expansion {
  scope: Scope;
  /** Judges a substitution's commands and returns what it would print. */
  substitute(script: ParsedScript | undefined): string;
  /** Judges whatever is nested in a node whose own value does not matter. */
  visit(node: SyntaxNode): void;
  assign(name: string, value: string): void;
  /** Notes an expansion that evaluates text, or that reaches a variable without naming it. */
  flag(text: string, as: 'evaluates' | 'indirect'): void;
  spend(work: number): void;
}

/** Where an unquoted value falls into separate words. */
const SPLIT = '\ufde3';
const IN_BRACES: Record<string, string> = { '{': OPEN, ',': COMMA, '}': CLOSE, '*': GLOB, '?': GLOB };

const markBraces = (text: string): string =>
  text.replace(/\\([^])|[{,}*?]/g, (char, escaped?: string) => escaped ?? IN_BRACES[char] ?? char);

function unquoted(value: string, scope: Scope): string {
  if (scope.assigned('IFS') !== undefined && value !== NAMES) return WORDS;
  return value.replaceAll(TEXT, WORDS).replace(/[*?]/g, GLOB).replace(/\s+/g, SPLIT);
}

function variable(name: string, { scope }: Expansion): string {
  if (name === '@' || name === '*') return scope.positional?.join(SPLIT) ?? WORDS;
  return scope.value(name);
}

function parameter(part: ParameterExpansionPart, context: Expansion): string {
  const { operation, prefix, index } = part;
  const value = variable(part.parameter, context);
  if (index) context.visit(index);
  if (prefix === '!' && !index) context.flag(part.text, 'indirect');
  if (operation?.type === 'Unknown' || (operation?.type === 'Transform' && operation.operand.value === 'P'))
    context.flag(part.text, 'evaluates');
  if (operation?.type === 'Default') {
    const other = expandText(operation.operand, context);
    if (operation.operator.endsWith('=')) context.assign(part.parameter, other);
    if (prefix) return TEXT;
    if (operation.operator.endsWith('?')) return value;
    if (!operation.operator.endsWith('+') && /^[\ufdd4-\ufdd7]/.test(value)) return value;
    return isNameLike(value) && isNameLike(other) ? NAMES : TEXT;
  }
  let added = '';
  if (operation?.type === 'Replace') {
    context.visit(operation.pattern);
    added = expandText(operation.replacement, context);
  } else if (operation) context.visit(operation);
  if (prefix) return prefix === '#' ? NAMES : TEXT;
  if (!operation && !index) return value;
  return isNameLike(value) && isNameLike(added) ? NAMES : index ? WORDS : TEXT;
}

function expandPart(part: WordPart, context: Expansion, quoted: boolean): string {
  const filled = (value: string): string => {
    context.spend(value.length);
    return quoted ? value : unquoted(value, context.scope);
  };
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, context, true);
    case 'SimpleExpansion':
      return filled(variable(part.text.slice(1), context));
    case 'ParameterExpansion':
      return filled(parameter(part, context));
    case 'CommandExpansion':
      return filled(context.substitute(part.script));
    case 'ProcessSubstitution':
      context.substitute(part.script);
      return '/dev/fd/63';
    case 'ArithmeticExpansion':
      context.visit(part);
      return NAMES;
    case 'ExtendedGlob':
      // zsh reads `*(e:…:)` and `*(+name)` as code to run for each file.
      if (/^[^|]{0,8}?(?:e[^\w|.*-]|\+\w)/.test(part.pattern)) context.flag(part.text, 'evaluates');
      context.visit(part);
      return GLOB;
    case 'Glob':
      if (part.parts) context.visit(part);
      return GLOB;
    case 'BraceExpansion': {
      if (!part.parts) return markBraces(part.text);
      const pieces = part.parts.map((inner) =>
        inner.type === 'Literal' ? markBraces(inner.text) : expandPart(inner, context, quoted),
      );
      return OPEN + pieces.join('') + CLOSE;
    }
  }
}

function expandParts(parts: readonly WordPart[], context: Expansion, quoted: boolean): string {
  let text = '';
  for (const part of parts) text += expandPart(part, context, quoted);
  return text;
}

function withHome(text: string, word: Word, { scope }: Expansion): string {
  if (!text.startsWith('~') || !/^[~{]/.test(word.text)) return text;
  const user = /^~[^/]*/.exec(text)?.[0] ?? '~';
  const folder = user === '~' ? scope.value('HOME') : user === '~+' ? scope.cwd : user === '~-' ? TEXT : HOME;
  return folder + text.slice(user.length);
}

/** The words that one typed word becomes as an argument. */
export function expandWord(word: Word, context: Expansion): string[] {
  context.spend(word.text.length);
  if (!word.parts) return [withHome(word.value, word, context)];
  const whole = expandParts(word.parts, context, false);
  const keepsEmpty = /["']/.test(word.text) && !whole.includes(SPLIT) && !word.text.includes('$@');
  return expandBraces(whole, context.spend)
    .flatMap((text) => withHome(text, word, context).split(SPLIT))
    .filter((text) => text !== '' || keepsEmpty);
}

/** A word where the shell does not split it, as in an assignment. */
export function expandText(word: Word, context: Expansion): string {
  context.spend(word.text.length);
  const text = word.parts ? expandParts(word.parts, context, true) : word.value;
  return withHome(text.includes(OPEN) ? TEXT : text.replaceAll(SPLIT, ' '), word, context);
}

export function expandHereDoc({ body, delimiter }: HereDoc, context: Expansion): string {
  context.spend(body.text.length);
  if (body.parts) return expandParts(body.parts, context, true).replaceAll(SPLIT, ' ');
  return delimiter?.quoted ? body.text : body.text.replace(/\\\n|\\([$`\\])/g, '$1');
}
