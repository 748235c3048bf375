import { mergeSpans, type Span } from './span.ts';
import { findTokens } from './tokens.ts';
import { findSecretValues, isSecretLiteral } from './values.ts';

export const REDACTED = '[redacted]';

/** Gives the text that takes a secret's place. `text` is the whole string in which it was found. */
export type Replacer = (secret: string, text: string) => string;

/** Masks the secrets in a string, or in every string of a JSON value. Parts that have none keep their identity. */
export type Redactor = <T>(value: T, replace?: Replacer) => T;

/** Changes each string of a JSON value, and copies only the objects in which one changed. */
export function mapStrings<T>(value: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (typeof value !== 'object' || value === null) return value;
  const entries: [string, unknown][] = Object.entries(value);
  let hasChanged = false;
  for (const entry of entries) {
    const changed = mapStrings(entry[1], change, Array.isArray(value) ? key : entry[0]);
    hasChanged ||= changed !== entry[1];
    entry[1] = changed;
  }
  if (!hasChanged) return value;
  return (Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries)) as T;
}

function findOccurrences(text: string, secret: string): Span[] {
  if (secret === '') return [];
  const spans: Span[] = [];
  for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
    spans.push([at, at + secret.length]);
  return spans;
}

/** `known` are secrets of this gateway that have no recognisable form, such as its admin token. */
export function createRedactor(known: readonly string[]): Redactor {
  function findSecrets(text: string, key: string): Span[] {
    if (isSecretLiteral(key, text)) return [[0, text.length]];
    const spans = [...findTokens(text), ...findSecretValues(text)];
    return mergeSpans(spans.concat(...known.map((secret) => findOccurrences(text, secret))));
  }

  return (value, replace = () => REDACTED) =>
    mapStrings(value, (text, key) => {
      let masked = '';
      let position = 0;
      for (const [start, end] of findSecrets(text, key)) {
        masked += text.slice(position, start) + replace(text.slice(start, end), text);
        position = end;
      }
      return position === 0 ? text : masked + text.slice(position);
    });
}
