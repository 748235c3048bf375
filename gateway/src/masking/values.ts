// Secrets that are recognised by where they stand: after a name such as PASSWORD, in a header, or in a URL.
// A reviewer must still see all that a command does, so a secret never includes a substitution, an operator or a path.
import type { Span } from './span.ts';

const PASSWORD_NAME = /(?:passw(?:or)?d|passphrase|[_-]pwd|[_-]pass)$/i;
const TOKEN_NAME =
  /(?:token|secret|key_base|_auth|_pat|(?:api|access|secret|private|auth|account|signing|encryption|master|license)[_-]?key)$/i;
/** Names that often hold something else, such as a cache key. */
const DOUBTFUL_NAME = /_KEY$|^--secret$|^(?:key|auth|sig|(?:X-\w+-)?Signature)$/;

const NAME_THEN_VALUE =
  /(?:token|secret|passw(?:or)?d|passphrase|pwd|pass|key|key_base|auth|_pat|sig|signature)(?<=([\w-]{1,80}))(?<!\$\{?\w{1,80})(?:\\?["']\]?)?([ \t]{0,8}(?::=|=>|[:=])[ \t]{0,8}| is | )/gi;

/** What comes right before a secret, whatever the secret looks like. */
const BEFORE_SECRET = new RegExp(
  [
    /authorization\\?["']?[:=] ?(?:\\?["'])?(?:(?:bearer|basic|token|bot|apikey) )/,
    /curl\b[^\n|;]{0,300}? (?:-u ?|--user[ =])["']?[\w.@+-]{0,100}:/,
    /(?:mysql|mariadb)\w*\b[^\n|;&]{0,200}? -p(?! )/,
    /(?:sshpass|(?:docker|podman|az|registry) login|mongosh)\b[^\n|;&]{0,200}? -p /,
    /redis-cli\b[^\n|;&]{0,200}? -a /,
    / -pass(?:in|out)? pass:|\b(?:identified by|(?:with|encrypted|login) password) (?=')|\blogin \S{1,100}\s{1,9}password /,
    /echo (?:-n )?(?=\S{1,200} ?\|[^\n|;]{0,200}--(?:password-stdin|with-token))/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
/** What comes right before a secret, if what follows looks random. */
const BEFORE_RANDOM_SECRET =
  /\bbearer |\bauthorization["']?: ?|:\/\/(?=[\w-]{20,200}@)|\bcookie: ?[\w.-]{1,50}=|; [\w.-]{0,40}(?:session|sid)\w{0,9}=/gi;
const URL_PASSWORD = /:\/\/[^\s:/@'"`]{0,100}:(?!\d+[#?\\])([^\s/'"`]{1,300})@/dg;

const QUOTED_VALUE = /(\\?["'])((?:(?!\1)[^\n]){1,2048})\1/dy;
const BARE_VALUE = /(?:[^\s'"`$;|&<>()\\,]|\$(?![A-Z_({])){1,2048}/y;
const SUBSTITUTION = /`|\$[({]|^\$[A-Za-z_]|\$[A-Z_]{2}/;
const OPERATOR = /[;|&<>]/;
const NOT_A_SECRET = /^(?:[-=<{[]|(?:true|false|yes|no|none|null|undefined|\d{1,3}|\*+)$)/i;
/** An AWS secret, which has 40 characters, may also begin with a slash. */
const PATH = /^(?:\.{0,2}|~|[a-z]+:\/)\/(?![\w+/]{39}$)/;
const GENERATED = /^(?=.*\d)(?=.*[A-Z])(?=.*[a-z])[\w+/=-]{16,}$/;
const CODE = /^[A-Za-z_]\w*(?:[.[][A-Za-z_]|$)/;

export const looksRandom = (value: string, minLength = 12): boolean =>
  value.length >= minLength &&
  /^[\w+/=.~%:-]+$/.test(value) &&
  /\d|[a-z][A-Z]{2}/.test(value) &&
  /[a-z]/i.test(value);

export const isSecretName = (name: string): boolean => PASSWORD_NAME.test(name) || TOKEN_NAME.test(name);

/** Whether a shell would be inside quotes at this place, judging by its line. */
function isInsideQuotes(text: string, index: number): boolean {
  const before = text.slice(Math.max(0, index - 2000), index);
  return /["']/.test(
    before.slice(before.lastIndexOf('\n') + 1).replace(/\\.|'[^']*'|"(?:\\.|[^"\\])*"|(["']).*/g, '$1'),
  );
}

/** False for text that does something, or that tells a reviewer what is acted on. */
function isInert(text: string, [start, end]: Span): boolean {
  const value = text.slice(start, end);
  if (SUBSTITUTION.test(value) || NOT_A_SECRET.test(value) || PATH.test(value)) return false;
  return !OPERATOR.test(value) || (!/\s/.test(value) && isInsideQuotes(text, start));
}

interface Value {
  span: Span;
  text: string;
  isQuoted: boolean;
  /** The two characters after it. */
  next: string;
}

function readValue(text: string, index: number): Value | undefined {
  QUOTED_VALUE.lastIndex = BARE_VALUE.lastIndex = index;
  const quoted = QUOTED_VALUE.exec(text)?.indices?.[2];
  const span = quoted ?? (BARE_VALUE.test(text) ? ([index, BARE_VALUE.lastIndex] as Span) : undefined);
  if (!span || !isInert(text, span)) return undefined;
  return {
    span,
    text: text.slice(...span),
    isQuoted: quoted !== undefined,
    next: text.slice(span[1], span[1] + 2),
  };
}

/** Whether a string literal, or a JSON value, under this name is a secret. */
export function isSecretLiteral(name: string, value: string): boolean {
  if (/\s/.test(value) || NOT_A_SECRET.test(value) || PATH.test(value)) return false;
  if (/^authorization$/i.test(name) || PASSWORD_NAME.test(name)) return value !== '';
  return TOKEN_NAME.test(name) && (looksRandom(value, 8) || value.length >= 20);
}

function isSecretValue(name: string, separator: string, value: Value, expanded: Set<string>): boolean {
  // A name also begins with a dash on a line that a diff removes.
  const isOption = name.startsWith('-') && !name.startsWith('--no-') && separator.length === 1;
  const isInSentence = !isOption && !/[:=]/.test(separator);
  if (DOUBTFUL_NAME.test(name) || !isSecretName(name))
    return (
      DOUBTFUL_NAME.test(name) &&
      !isInSentence &&
      looksRandom(value.text, 20) &&
      !/\.\w{1,4}$/.test(value.text)
    );
  // In `grep password notes2.txt`, the word after the name is not a secret.
  if (isInSentence) return separator === ' is ' ? looksRandom(value.text, 7) : GENERATED.test(value.text);
  // In `SECRET=production; kubectl delete ns $SECRET`, the value decides what the command does.
  if (expanded.has(name))
    return looksRandom(value.text) || (PASSWORD_NAME.test(name) && /^\S*\d\S*$/.test(value.text));

  const isVariable = separator === '=' && !/[a-z]/.test(name);
  const isHeader = separator.startsWith(':') && name.includes('-', 1);
  if (isOption || isVariable || isHeader) return true;
  if (value.isQuoted) return isSecretLiteral(name, value.text);
  // What remains is a setting such as `password: hunter2`, or code such as `token = self.token`.
  if (value.next.startsWith('(') || (CODE.test(value.text) && /[.[]/.test(value.text))) return false;
  if (CODE.test(value.text) && !looksRandom(value.text, 6))
    return separator === '=' && !/^(?:\)|,\s)/.test(value.next) && !isSecretName(value.text);
  return true;
}

export function findSecretValues(text: string): Span[] {
  // Most strings are ids, paths and names.
  if (!/[ :=]/.test(text)) return [];
  const spans: Span[] = [];
  function scan(pattern: RegExp, isSecret: (value: Value, match: RegExpExecArray) => boolean): void {
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const value = readValue(text, pattern.lastIndex);
      if (!value || !isSecret(value, match)) continue;
      spans.push(value.span);
      pattern.lastIndex = value.span[1];
    }
  }
  const expanded = new Set(text.match(/(?<=\$\{?)\w+/g));
  scan(NAME_THEN_VALUE, (value, [, name = '', separator = '']) =>
    isSecretValue(name, separator, value, expanded),
  );
  scan(BEFORE_SECRET, () => true);
  scan(BEFORE_RANDOM_SECRET, (value) => {
    // A token that stands in for a URL's user ends before the host.
    const [token = ''] = value.text.split('@');
    value.span[1] = value.span[0] + token.length;
    return looksRandom(token);
  });
  if (text.includes('://'))
    for (const { indices } of text.matchAll(URL_PASSWORD))
      if (indices?.[1] && isInert(text, indices[1])) spans.push(indices[1]);
  return spans;
}
