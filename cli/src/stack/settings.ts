import { isIP } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { GatewayOptions } from '@statewright/gateway';

const LOG_LEVELS = ['silent', 'error', 'warn', 'info', 'debug'] as const;
const DIST = fileURLToPath(new URL('.', import.meta.url));

export interface ListenFlags {
  host?: string;
  port?: string;
  publicUrl?: string;
}

/** An empty variable counts as unset, since that is what Compose passes for one. */
export const readVariable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function parseSetting<T>(
  name: string,
  expected: string,
  parse: (text: string) => T | undefined,
  flag?: string,
) {
  const text = flag ?? readVariable(name);
  const value = text === undefined ? undefined : parse(text);
  if (text === undefined || value !== undefined) return value;
  throw new Error(`${name} must be ${expected}, not ${JSON.stringify(text)}.`);
}

const wholeNumberUpTo = (most: number) => (text: string) =>
  /^\d+$/.test(text) && Number(text) <= most ? Number(text) : undefined;

const isHostOrRange = (text: string): boolean =>
  /^(?!(true|false|yes|no)$)[a-z][\w.-]*$/i.test(text) || isIP(text.replace(/\/.*/, '')) > 0;

export const resolveDataFolder = (flag?: string): string =>
  resolve(
    flag ??
      readVariable('STATEWRIGHT_DATA_DIR') ??
      join(readVariable('XDG_DATA_HOME') ?? join(homedir(), '.local/share'), 'statewright'),
  );

export type StackSettings = Omit<GatewayOptions, 'pocketbase'>;

export const readStackSettings = (flags: ListenFlags): StackSettings => ({
  host: flags.host ?? readVariable('STATEWRIGHT_HOST') ?? '127.0.0.1',
  port: parseSetting('STATEWRIGHT_PORT', 'a number up to 65535', wholeNumberUpTo(65_535), flags.port) ?? 3001,
  publicUrl: flags.publicUrl ?? readVariable('STATEWRIGHT_PUBLIC_URL'),
  allowedHosts: readVariable('STATEWRIGHT_ALLOWED_HOSTS')?.match(/[^\s,]+/g) ?? [],
  trustProxy: parseSetting(
    'STATEWRIGHT_TRUST_PROXY',
    'addresses, ranges or host names, separated by commas',
    (text) => (text.match(/[^\s,]+/g)?.every(isHostOrRange) ? text : undefined),
  ),
  adminToken: readVariable('STATEWRIGHT_ADMIN_TOKEN'),
  retentionDays: parseSetting(
    'STATEWRIGHT_RETENTION_DAYS',
    'a whole number of days, or 0 for ever',
    wholeNumberUpTo(100_000),
  ),
  logLevel: parseSetting('STATEWRIGHT_LOG_LEVEL', `one of ${LOG_LEVELS.join(', ')}`, (text) =>
    LOG_LEVELS.find((level) => level === text),
  ),
  editorDir: join(DIST, 'editor'),
  clientDir: DIST,
});
