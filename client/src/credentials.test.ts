import { statSync } from 'node:fs';
import { expect, it, vi } from 'vitest';
import { credentialsFile, parseGatewayUrl, loadCredentials, saveCredentials } from './credentials.ts';
import { useScratch } from './testing/scratch.ts';

const scratch = useScratch();

it('stores the key for its owner alone, even over a file that others could read', () => {
  scratch.write(credentialsFile(), '{}');
  saveCredentials({ url: 'http://a:1', key: 'k' });
  expect(statSync(credentialsFile()).mode & 0o777).toBe(0o600);
  expect(loadCredentials()).toEqual({ url: 'http://a:1', key: 'k' });
});

it('lets the environment override what is stored', () => {
  expect(loadCredentials()).toBeUndefined();
  saveCredentials({ url: 'http://a:1', key: 'stored' });
  vi.stubEnv('STATEWRIGHT_API_KEY', 'given\r');
  expect(loadCredentials()).toEqual({ url: 'http://a:1', key: 'given' });
  vi.stubEnv('STATEWRIGHT_GATEWAY_URL', 'https://b/');
  expect(loadCredentials()).toEqual({ url: 'https://b', key: 'given' });
});

it('reports a damaged file without quoting it', () => {
  scratch.write(credentialsFile(), '{"key": secret');
  expect(loadCredentials).toThrow(/^(?!.*secret).*is damaged/);
});

it('takes an address as people paste it', () => {
  expect([' host:3001 ', 'http://host:3001/', 'http://host:3001/mcp'].map(parseGatewayUrl)).toEqual(
    Array(3).fill('http://host:3001'),
  );
  expect(parseGatewayUrl('https://host/team/')).toBe('https://host/team');
  expect(() => parseGatewayUrl('ftp://host')).toThrow('not a gateway address');
});
