import { CLOSE, COMMA, OPEN, expandBraces } from './braces.ts';
import { addCommand, deriveFrame, deriveSubshell, visitNode, type WalkFrame } from './frame.ts';
import { predictOutput } from './predict-output.ts';
import { isNameLike, type ShellScope } from './scope.ts';
import { POSITION } from './simple-command.ts';
import type { HereDoc, ParameterExpansionPart, ParsedScript, Word, WordPart } from './syntax.ts';
import { GLOB, HOME_FOLDER, ANY_NAMES, PIPE_PATH, ANY_TEXT, ANY_WORDS } from './words.ts';

/** Where an unquoted value falls into separate words. */
const SPLIT = '\ufde3';
const IN_BRACES: Record<string, string> = { '{': OPEN, ',': COMMA, '}': CLOSE, '*': GLOB, '?': GLOB };

const markBraces = (text: string): string =>
  text.replace(/\\([^])|[{,}*?]/g, (char, escaped?: string) => escaped ?? IN_BRACES[char] ?? char);

/** Follows a substitution's commands and returns what it would print. */
export function expandSubstitution(script: ParsedScript | undefined, frame: WalkFrame): string {
  const from = frame.commands.length;
  frame.walk.spend(script ? script.end - script.pos : 0);
  if (script) visitNode(script, deriveFrame(deriveSubshell(frame, POSITION.substituted), { piped: false }));
  else frame.walk.syntaxError ??= 'a substitution cannot be read';
  return predictOutput(frame.commands.slice(from));
}

const addOpaqueCommand = (text: string, frame: WalkFrame): void =>
  void addCommand(frame, [], text).effects.push({ kind: 'opaque' });

function splitUnquoted(value: string, scope: ShellScope): string {
  if (scope.getAssigned('IFS') !== undefined && value !== ANY_NAMES) return ANY_WORDS;
  return value.replaceAll(ANY_TEXT, ANY_WORDS).replace(/[*?]/g, GLOB).replace(/\s+/g, SPLIT);
}

function readVariable(name: string, { scope }: WalkFrame): string {
  if (name === '@' || name === '*') return scope.positional?.join(SPLIT) ?? ANY_WORDS;
  return scope.getValue(name);
}

function expandParameter(part: ParameterExpansionPart, frame: WalkFrame): string {
  const { operation, prefix, index } = part;
  const value = readVariable(part.parameter, frame);
  if (index) visitNode(index, frame);
  if (prefix === '!' && !index) addCommand(frame, [], part.text).dumpsEnvironment = true;
  if (operation?.type === 'Unknown' || (operation?.type === 'Transform' && operation.operand.value === 'P'))
    addOpaqueCommand(part.text, frame);
  if (operation?.type === 'Default') {
    const other = expandText(operation.operand, frame);
    if (operation.operator.endsWith('='))
      frame.scope.assign(part.parameter, isNameLike(other) ? ANY_NAMES : ANY_TEXT, false);
    if (prefix) return ANY_TEXT;
    if (operation.operator.endsWith('?')) return value;
    if (!operation.operator.endsWith('+') && /^[\ufdd4-\ufdd7]/.test(value)) return value;
    return isNameLike(value) && isNameLike(other) ? ANY_NAMES : ANY_TEXT;
  }
  let added = '';
  if (operation?.type === 'Replace') {
    visitNode(operation.pattern, frame);
    added = expandText(operation.replacement, frame);
  } else if (operation) visitNode(operation, frame);
  if (prefix) return prefix === '#' ? ANY_NAMES : ANY_TEXT;
  if (!operation && !index) return value;
  return isNameLike(value) && isNameLike(added) ? ANY_NAMES : index ? ANY_WORDS : ANY_TEXT;
}

export function expandPart(part: WordPart, frame: WalkFrame, quoted: boolean): string {
  const filled = (value: string): string => {
    frame.walk.spend(value.length);
    return quoted ? value : splitUnquoted(value, frame.scope);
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
      return filled(readVariable(part.text.slice(1), frame));
    case 'ParameterExpansion':
      return filled(expandParameter(part, frame));
    case 'CommandExpansion':
      return filled(expandSubstitution(part.script, frame));
    case 'ProcessSubstitution':
      expandSubstitution(part.script, frame);
      return PIPE_PATH;
    case 'ArithmeticExpansion':
      visitNode(part, frame);
      return ANY_NAMES;
    case 'ExtendedGlob':
      // zsh reads `*(e:…:)` and `*(+name)` as code to run for each file.
      if (/^[^|]{0,8}?(?:e[^\w|.*-]|\+\w)/.test(part.pattern)) addOpaqueCommand(part.text, frame);
      visitNode(part, frame);
      return GLOB;
    case 'Glob':
      if (part.parts) visitNode(part, frame);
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

function expandParts(parts: readonly WordPart[], frame: WalkFrame, quoted: boolean): string {
  let text = '';
  for (const part of parts) text += expandPart(part, frame, quoted);
  return text;
}

function expandTilde(text: string, word: Word, { scope }: WalkFrame): string {
  if (!text.startsWith('~') || !/^[~{]/.test(word.text)) return text;
  const user = /^~[^/]*/.exec(text)?.[0] ?? '~';
  const folder =
    user === '~'
      ? scope.getValue('HOME')
      : user === '~+'
        ? scope.cwd
        : user === '~-'
          ? ANY_TEXT
          : HOME_FOLDER;
  return folder + text.slice(user.length);
}

/** The words that one typed word becomes as an argument. */
export function expandWord(word: Word, frame: WalkFrame): string[] {
  frame.walk.spend(word.text.length);
  if (!word.parts) return [expandTilde(word.value, word, frame)];
  const whole = expandParts(word.parts, frame, false);
  const keepsEmpty = /["']/.test(word.text) && !whole.includes(SPLIT) && !word.text.includes('$@');
  return expandBraces(whole, frame.walk.spend)
    .flatMap((text) => expandTilde(text, word, frame).split(SPLIT))
    .filter((text) => text !== '' || keepsEmpty);
}

/** A word where the shell does not split it, as in an assignment. */
export function expandText(word: Word, frame: WalkFrame): string {
  frame.walk.spend(word.text.length);
  const text = word.parts ? expandParts(word.parts, frame, true) : word.value;
  return expandTilde(text.includes(OPEN) ? ANY_TEXT : text.replaceAll(SPLIT, ' '), word, frame);
}

export function expandHereDoc({ body, delimiter }: HereDoc, frame: WalkFrame): string {
  frame.walk.spend(body.text.length);
  if (body.parts) return expandParts(body.parts, frame, true).replaceAll(SPLIT, ' ');
  return delimiter?.quoted ? body.text : body.text.replace(/\\\n|\\([$`\\])/g, '$1');
}
