import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { HttpError, quoteText } from '../errors.ts';

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

const parseHostname = (url: string): string | undefined => URL.parse(url)?.hostname;

/**
 * Refuses what a page on another site could make a browser send. DNS rebinding needs a name, so a Host that is
 * an IP address is safe. An Origin must be a known name or that same address.
 */
export function createOriginCheck(publicUrl: string | undefined, allowedHosts: string[]) {
  const given = [publicUrl ?? '', ...allowedHosts.map((host) => `http://${host}`)].map(parseHostname);
  const known = new Set([...LOOPBACK, ...given.filter((name) => name !== undefined)]);

  return ({ host = '', origin }: IncomingHttpHeaders): void => {
    const name = parseHostname(`http://${host}`) ?? '';
    if (!known.has(name) && !isIP(name.replace(/^\[|\]$/g, ''))) {
      const message = `This gateway does not answer to ${quoteText(host)}. Set STATEWRIGHT_PUBLIC_URL to the address that people use.`;
      throw new HttpError(403, 'unknown_host', message);
    }
    if (origin === undefined) return;
    const from = parseHostname(origin) ?? '';
    if (from !== name && !known.has(from)) {
      throw new HttpError(
        403,
        'unknown_origin',
        `Pages from ${quoteText(origin)} may not call this gateway.`,
      );
    }
  };
}
