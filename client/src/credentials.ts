import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, writeText } from './files.ts';
import { configFolder } from './folders.ts';
import { isObject, stripBom } from './json.ts';
import { currentMachine, type Machine } from './machine.ts';

export interface Credentials {
  /** With no slash at its end. */
  url: string;
  key: string;
}

export const DEFAULT_GATEWAY_URL = 'http://127.0.0.1:3001';

export const credentialsFile = (machine?: Machine): string => join(configFolder(machine), 'credentials.json');

/** The gateway's address from what a person may paste: with a slash or `/mcp` at its end, or with no scheme. */
export function parseGatewayUrl(typed: string): string {
  const whole = typed.includes('://') ? typed.trim() : `http://${typed.trim()}`;
  const url = URL.canParse(whole) ? new URL(whole) : undefined;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new Error(`"${typed}" is not a gateway address. It looks like ${DEFAULT_GATEWAY_URL}.`);
  }
  return url.origin + url.pathname.replace(/(\/mcp)?\/*$/, '');
}

let lastParsed: { typed: string; url: string } | undefined;

/** Credentials are read twice for each hook, and their address hardly ever changes. */
function parseOnce(typed: string): string {
  if (lastParsed?.typed !== typed) lastParsed = { typed, url: parseGatewayUrl(typed) };
  return lastParsed.url;
}

export function readStoredCredentials(machine?: Machine): Credentials | undefined {
  const file = credentialsFile(machine);
  const text = ifPresent(() => readFileSync(file, 'utf8'));
  if (text === undefined) return undefined;
  let stored: unknown;
  try {
    stored = JSON.parse(stripBom(text));
  } catch {
    // The parser's own message would quote the key.
  }
  if (isObject(stored) && typeof stored.url === 'string' && typeof stored.key === 'string') {
    return { url: parseOnce(stored.url), key: stored.key };
  }
  throw new Error(`${file} is damaged. Run "statewright setup" again.`);
}

/** The environment's, else what `statewright setup` stored; undefined when there is no key. */
export function loadCredentials(machine = currentMachine()): Credentials | undefined {
  const url = machine.env.STATEWRIGHT_GATEWAY_URL?.trim();
  const key = machine.env.STATEWRIGHT_API_KEY?.trim();
  const stored = url && key ? undefined : readStoredCredentials(machine);
  if (!key && !stored) return undefined;
  return {
    url: url ? parseOnce(url) : (stored?.url ?? DEFAULT_GATEWAY_URL),
    key: key || (stored?.key ?? ''),
  };
}

export function requireCredentials(machine?: Machine): Credentials {
  const credentials = loadCredentials(machine);
  if (credentials) return credentials;
  throw new Error(
    'No key is set. Run "statewright setup", or set STATEWRIGHT_GATEWAY_URL and STATEWRIGHT_API_KEY.',
  );
}

export const saveCredentials = ({ url, key }: Credentials): void =>
  writeText(credentialsFile(), `${JSON.stringify({ url, key }, null, 2)}\n`, 0o600);

export const deleteCredentials = (): void => rmSync(credentialsFile(), { force: true });
