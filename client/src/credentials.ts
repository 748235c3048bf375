import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeText } from './files.ts';
import { configFolder } from './folders.ts';
import { isObject, stripBom } from './json.ts';

export interface Credentials {
  /** With no slash at its end. */
  url: string;
  key: string;
}

export const DEFAULT_GATEWAY_URL = 'http://127.0.0.1:3001';

export const credentialsFile = (): string => join(configFolder(), 'credentials.json');

/** The gateway's address from what a person may paste: with a slash or `/mcp` at its end, or with no scheme. */
export function parseGatewayUrl(typed: string): string {
  const whole = typed.includes('://') ? typed.trim() : `http://${typed.trim()}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error(`"${typed}" is not a gateway address. It looks like ${DEFAULT_GATEWAY_URL}.`);
  }
  return url.origin + url.pathname.replace(/(\/mcp)?\/*$/, '');
}

export function readStoredCredentials(): Credentials | undefined {
  const text = readText(credentialsFile());
  if (text === undefined) return undefined;
  let stored: unknown;
  try {
    stored = JSON.parse(stripBom(text));
  } catch {
    // The parser's own message would quote the key.
  }
  if (isObject(stored) && typeof stored.url === 'string' && typeof stored.key === 'string') {
    return { url: parseGatewayUrl(stored.url), key: stored.key };
  }
  throw new Error(`${credentialsFile()} is damaged. Run "statewright setup" again.`);
}

/** The environment's, else what `statewright setup` stored; undefined when there is no key. */
export function loadCredentials(): Credentials | undefined {
  const url = process.env.STATEWRIGHT_GATEWAY_URL?.trim();
  const key = process.env.STATEWRIGHT_API_KEY?.trim();
  const stored = url && key ? undefined : readStoredCredentials();
  if (!key && !stored) return undefined;
  return {
    url: url ? parseGatewayUrl(url) : (stored?.url ?? DEFAULT_GATEWAY_URL),
    key: key || (stored?.key ?? ''),
  };
}

export function requireCredentials(): Credentials {
  const credentials = loadCredentials();
  if (credentials) return credentials;
  throw new Error(
    'No key is set. Run "statewright setup", or set STATEWRIGHT_GATEWAY_URL and STATEWRIGHT_API_KEY.',
  );
}

export const saveCredentials = ({ url, key }: Credentials): void =>
  writeText(credentialsFile(), `${JSON.stringify({ url, key }, null, 2)}\n`, 0o600);

export const deleteCredentials = (): void => rmSync(credentialsFile(), { force: true });
