import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { startGateway } from '../gateway.ts';
import { ADMIN } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';

const folder = mkdtempSync(join(tmpdir(), 'statewright-assets-'));
const editorDir = join(folder, 'editor');
mkdirSync(join(editorDir, 'assets'), { recursive: true });
for (const name of ['editor/index.html', 'editor/frame.html', 'editor/assets/app.js', 'private.txt'])
  writeFileSync(join(folder, name), name);
afterAll(() => rmSync(folder, { recursive: true }));

const team = sharedGateway({
  editorDir,
  publicUrl: 'https://team.example/',
  allowedHosts: ['gateway'],
  rateLimit: 50,
});

const statusWith = (headers, path = '/health') =>
  new Promise((resolve) =>
    get(team.url, { path, headers }, (response) => resolve(response.resume().statusCode)),
  );

describe('Host and Origin', () => {
  it.each([
    [{ host: 'localhost:8080', origin: 'http://localhost:8080' }, 200],
    [{ host: 'team.example', origin: 'https://team.example' }, 200],
    [{ host: 'gateway:3001' }, 200],
    [{ host: '192.0.2.7:3001', origin: 'http://192.0.2.7:3001' }, 200],
    [{ host: 'other.example' }, 403],
    [{ host: 'other.example', origin: 'http://other.example' }, 403],
    [{ origin: 'https://other.example' }, 403],
    [{ origin: 'http://192.0.2.8' }, 403],
    [{ origin: 'null' }, 403],
  ])('answer %j with %i', async (headers, status) => {
    expect(await statusWith(headers)).toBe(status);
  });

  it('leave links to the public URL', () => {
    expect(team.gateway.setupUrl).toMatch(/^https:\/\/team\.example\/join#swl_/);
  });
});

describe('bad input', () => {
  it.each([
    ['PUT', '/api/workflows/x', '{"initial": ', 400, 'line 1'],
    ['PUT', '/api/workflows/x', '{"initial": "a",\n"initial": "b"}', 400, 'line 2'],
    ['POST', '/api/keys', '{"name": ', 400, 'not JSON'],
    ['POST', '/api/keys', `${'['.repeat(100_000)}${']'.repeat(100_000)}`, 400, 'nested'],
    ['PUT', '/api/workflows/x', '[]', 400, 'Expected an object'],
    ['PUT', '/api/workflows/x', '', 400, 'empty'],
    ['PUT', '/api/workflows/x', `{"a": ${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 400, 'nested'],
    ['PUT', '/api/workflows/x', JSON.stringify({ a: 'x'.repeat(1024 * 1024) }), 413, '1 MiB'],
    ['PUT', '/api/workflows/a%0Ab', '{"initial": "a"}', 400, 'control characters'],
    ['GET', '/api/workflows/%E0%A4%A', undefined, 400, 'not a valid url'],
    ['GET', '/api/workflows/x', undefined, 404, 'no workflow "x"'],
    ['GET', '/api/runs?limit=0', undefined, 400, 'limit'],
    ['GET', '/api/runs?status=done', undefined, 400, 'completed'],
    ['GET', "/api/runs/'%20||%20id!='", undefined, 404, 'no run'],
    ['POST', '/api/keys', '{"name": "a", "role": "admin"}', 400, 'role'],
    ['POST', '/api/keys', '{"name": "a", "worklfow": "bugfix"}', 400, 'worklfow'],
    ['POST', '/api/approval-callback', '{"approval_id": "none", "status": "approved"}', 404, 'no approval'],
    ['GET', '/api/approval-callback?approval_id=none&status=approved', undefined, 404, 'no route'],
  ])('case %#: %s %s names its cause', async (method, path, body, status, cause) => {
    expect(await team.http(method, path, ADMIN, body)).toMatchObject({
      status,
      body: { error: { code: expect.any(String), message: expect.stringContaining(cause) } },
    });
  });

  it('is read as JSON whatever curl calls it', async () => {
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    expect((await team.http('POST', '/api/keys', ADMIN, '{"name": "curl"}', headers)).status).toBe(200);
  });

  it('stops a gateway from starting with a short admin token', async () => {
    await expect(
      startGateway({ pocketbase: team.pocketbase, host: '127.0.0.1', port: 0, adminToken: 'secret' }),
    ).rejects.toThrow('32 characters');
  });
});

describe('the rate limit', () => {
  it('slows one key and no other', async () => {
    const [busy, calm] = [await team.makeKey(), await team.makeKey()];
    const answers = await Promise.all(Array.from({ length: 51 }, () => team.http('GET', '/api/me', busy)));
    const limited = answers.filter(({ status }) => status === 429);
    expect(limited.map(({ headers }) => headers.has('retry-after'))).toEqual([true]);
    expect((await team.http('GET', '/api/me', calm)).status).toBe(200);
  });
});

describe('the editor', () => {
  it('is served for any page, with no inline script allowed', async () => {
    for (const path of ['/', '/workflows/v1.2', '/workflows/.hidden%2Fa%5Cb', '/runs/abc?x=1']) {
      const { body, headers } = await team.http('GET', path);
      expect([body, headers.get('content-security-policy')], path).toEqual([
        'editor/index.html',
        expect.stringMatching(/^default-src 'self'; style-src/),
      ]);
    }
  });

  it("gives a workflow's own page neither its origin nor the network", async () => {
    expect((await team.http('GET', '/frame.html')).headers.get('content-security-policy')).toMatch(
      /^sandbox allow-scripts; default-src 'none'/,
    );
  });

  it('has a 404 for a missing script, and nothing from outside its folder', async () => {
    expect((await team.http('GET', '/assets/gone.js')).status).toBe(404);
    expect((await team.http('GET', '/assets/app.js')).headers.get('cache-control')).toContain('immutable');
    expect((await team.http('GET', '/..%2fprivate.txt')).body).not.toBe('private.txt');
  });
});
