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
export const variable = (name: string): string | undefined => process.env[name]?.trim() || undefined;

function read<T>(name: string, expected: string, parse: (text: string) => T | undefined, flag?: string) {
  const text = flag ?? variable(name);
  const value = text === undefined ? undefined : parse(text);
  if (text === undefined || value !== undefined) return value;
  throw new Error(`${name} must be ${expected}, not ${JSON.stringify(text)}.`);
}

const upTo = (most: number) => (text: string) =>
  /^\d+$/.test(text) && Number(text) <= most ? Number(text) : undefined;

const isRange = (text: string): boolean =>
  /^(loopback|linklocal|uniquelocal)$/.test(text) || isIP(text.replace(/\/.*/, '')) > 0;

export const dataFolder = (flag?: string): string =>
  resolve(
    flag ??
      variable('STATEWRIGHT_DATA_DIR') ??
      join(variable('XDG_DATA_HOME') ?? join(homedir(), '.local/share'), 'statewright'),
  );

export type Settings = Omit<GatewayOptions, 'pocketbase'>;

export const readSettings = (flags: ListenFlags): Settings => ({
  host: flags.host ?? variable('STATEWRIGHT_HOST') ?? '127.0.0.1',
  port: read('STATEWRIGHT_PORT', 'a number up to 65535', upTo(65_535), flags.port) ?? 3001,
  publicUrl: flags.publicUrl ?? variable('STATEWRIGHT_PUBLIC_URL'),
  allowedHosts: variable('STATEWRIGHT_ALLOWED_HOSTS')?.match(/[^\s,]+/g) ?? [],
  trustProxy: read('STATEWRIGHT_TRUST_PROXY', 'addresses or ranges, separated by commas', (text) =>
    text.split(/\s*,\s*/).every(isRange) ? text : undefined,
  ),
  adminToken: variable('STATEWRIGHT_ADMIN_TOKEN'),
  retentionDays: read('STATEWRIGHT_RETENTION_DAYS', 'a whole number of days, or 0 for ever', upTo(100_000)),
  logLevel: read('STATEWRIGHT_LOG_LEVEL', `one of ${LOG_LEVELS.join(', ')}`, (text) =>
    LOG_LEVELS.find((level) => level === text),
  ),
  editorDir: join(DIST, 'editor'),
  clientDir: DIST,
});
