import Fastify from 'fastify';
import { expect, it } from 'vitest';
import { parseTrustedProxies } from './client-address.ts';

it.each([
  ['', '127.0.0.1', '127.0.0.1'],
  ['localhost', '127.0.0.1', '203.0.113.9'],
  ['localhost', '192.168.1.20', '192.168.1.20'],
  ['localhost, 10.0.0.0/8', '10.1.2.3', '203.0.113.9'],
])('trusting %j, takes a request from %s to come from %s', async (list, remoteAddress, client) => {
  const { ranges, getClientAddress } = parseTrustedProxies(list);
  const app = Fastify({ trustProxy: ranges }).get('/', getClientAddress);
  const headers = { 'x-forwarded-for': '198.51.100.1, 203.0.113.9' };
  expect((await app.inject({ url: '/', remoteAddress, headers })).body).toBe(client);
});
