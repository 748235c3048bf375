import { unescape } from 'node:querystring';
import { UsageError } from '../errors.ts';
import type { ServerKind } from './model.ts';

export const DEFAULT_OLLAMA_URL = 'http://127.0.0.1:11434';
const EXPECTED = {
  ollama: `an Ollama address. It looks like ${DEFAULT_OLLAMA_URL}`,
  openai: "a server's address. It looks like http://127.0.0.1:8000/v1",
};

export interface ServerAddress {
  /** Without the login, so it can be shown and stored. */
  url: string;
  /** `user:password`, if the address had them. */
  login?: string;
}

/** Reads an address with no scheme as Ollama reads OLLAMA_HOST, where both the host and the port are optional. */
function completeOllamaAddress(typed: string): string {
  if (typed === 'ollama.com') return 'https://ollama.com';
  const [, login = '', host = '', port = ':11434', path = ''] =
    /^(.*@)?(\[.*\]|[^:/]*|[\da-f:]*::[\da-f:]*)(:\d+)?(\/.*)?$/i.exec(typed) ?? [];
  if (!host && !typed.startsWith(':')) return `http://${typed}`;
  return `http://${login}${/^[^[]*:/.test(host) ? `[${host}]` : host || '127.0.0.1'}${port}${path}`;
}

function toBasePath(kind: ServerKind, pathname: string): string {
  const path = pathname.replace(/(\/chat\/completions)?\/*$/, '');
  if (kind === 'ollama') return path.replace(/\/(v1|api)$/, '');
  return /\/v\d/.test(path) ? path : `${path}/v1`;
}

/** A server's address as people write it: with or without a scheme, `user:password@` and `/v1`. */
export function parseServerAddress(kind: ServerKind, typed: string): ServerAddress {
  const text = typed.trim().replace(/^(["'])(.*)\1$/, '$2');
  const whole = text.includes('://')
    ? text
    : kind === 'ollama'
      ? completeOllamaAddress(text)
      : `http://${text}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  // A "/", "?" or "#" in a password ends the host early, and the rest of the password would pass for a path.
  if (!url || !/^https?:$/.test(url.protocol) || (url.pathname + url.search + url.hash).includes('@')) {
    const hint = text.includes('@') ? ' Percent-encode any "/", "?" or "#" in the password.' : '';
    throw new UsageError(`"${text.replace(/^(\w+:\/\/)?.*@/s, '$1…@')}" is not ${EXPECTED[kind]}.${hint}`);
  }
  // OLLAMA_HOST often holds the address that the server listens on, which not every system can connect to.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.hostname === '[::]') url.hostname = '[::1]';
  return {
    url: url.origin + toBasePath(kind, url.pathname),
    login: url.username || url.password ? unescape(`${url.username}:${url.password}`) : undefined,
  };
}
