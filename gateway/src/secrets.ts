import { hash, randomBytes } from 'node:crypto';

export const SECRET_PREFIXES = { key: 'sw_', login: 'sws_', link: 'swl_' } as const;

export const newSecret = (kind: keyof typeof SECRET_PREFIXES): string =>
  SECRET_PREFIXES[kind] + randomBytes(24).toString('hex');

/** Secrets are long and random, so a fast hash is enough to store them by. */
export const hashSecret = (secret: string): string => hash('sha256', secret);
