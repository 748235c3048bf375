import { hash, randomBytes } from 'node:crypto';

export const SECRET_PREFIXES = { key: 'sw_', login: 'sws_', link: 'swl_' } as const;
const ANY_SECRET = /sw[sl]?_[0-9a-f]{48}/g;
const REDACTED = '[redacted]';

export const newSecret = (kind: keyof typeof SECRET_PREFIXES): string =>
  SECRET_PREFIXES[kind] + randomBytes(24).toString('hex');

/** Secrets are long and random, so a fast hash is enough to store them by. */
export const hashSecret = (secret: string): string => hash('sha256', secret);

export type Redactor = <T>(value: T) => T;

/** Takes our keys, sign-in tokens and links, and the given secrets, out of every string in a JSON value. */
export function createRedactor(known: (string | undefined)[]): Redactor {
  const secrets = known.filter((secret): secret is string => !!secret);
  const escaped = secrets.map((secret) => JSON.stringify(secret).slice(1, -1));
  const redact = (text: string) =>
    secrets.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), text.replace(ANY_SECRET, REDACTED));
  return (value) => {
    const json = JSON.stringify(value) as string | undefined;
    if (!json || (json.search(ANY_SECRET) < 0 && !escaped.some((secret) => json.includes(secret))))
      return value;
    return JSON.parse(json, (_key, part: unknown) =>
      typeof part === 'string' ? redact(part) : part,
    ) as typeof value;
  };
}
