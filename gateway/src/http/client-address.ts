import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';

const LOOKUP_TTL_MS = 5000;

const isAddressOrRange = (entry: string): boolean =>
  /^(loopback|linklocal|uniquelocal)$/.test(entry) || isIP(entry.replace(/\/.*/, '')) > 0;

/**
 * Reads a list of the proxies whose `X-Forwarded-For` is believed. Fastify handles addresses and ranges. A host name is
 * looked up when it is needed, since a container gets a new address each time it is created.
 */
export function parseTrustedProxies(list = '') {
  const entries = list.match(/[^\s,]+/g) ?? [];
  const names = entries.filter((entry) => !isAddressOrRange(entry));
  const addressesByName = new LRUCache<string, string[]>({
    max: 100,
    ttl: LOOKUP_TTL_MS,
    fetchMethod: async (name) =>
      (await lookup(name, { all: true }).catch(() => [])).map(({ address }) => address),
  });

  async function getClientAddress({ ip, socket, headers }: FastifyRequest): Promise<string> {
    // A proxy appends the address that it saw. Anything before that came from the client.
    const forwarded = headers['x-forwarded-for']?.toString().split(',').at(-1)?.trim();
    if (!forwarded) return ip;
    const proxies = (await Promise.all(names.map((name) => addressesByName.fetch(name)))).flat();
    return proxies.includes(socket.remoteAddress?.replace(/^::ffff:/, '') ?? '') ? forwarded : ip;
  }

  return { ranges: entries.filter(isAddressOrRange), getClientAddress };
}
