import { REDACTED } from '@statewright/api/log';
import { mergeSpans, type Span } from './span.ts';
import { findTokens } from './tokens.ts';
import { findSecretValues, isSecretLiteral } from './values.ts';

/** Gives the text that takes a secret's place. `text` is the whole string in which it was found. */
export type Replacer = (secret: string, text: string) => string;

/** Masks the secrets in a string, or in every string of a JSON value. Parts that have none keep their identity. */
export type Redactor = <T>(value: T, replace?: Replacer) => T;

/** Changes each string of a JSON value, and copies only the objects in which one changed. */
export function mapStrings<T>(value: T, change: (text: string, key: string) => string, key = ''): T {
  if (typeof value === 'string') return change(value, key) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map((item: unknown) => mapStrings(item, change, key));
    return items.every((item, index) => item === value[index]) ? value : (items as T);
  }
  let copy: T | undefined;
  for (const name in value) {
    const changed = mapStrings(value[name], change, name);
    if (changed !== value[name]) (copy ??= { ...value })[name] = changed;
  }
  return copy ?? value;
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
