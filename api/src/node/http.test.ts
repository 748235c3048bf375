import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sendHttp } from './http.ts';

const SELF_SIGNED =
  'req -x509 -newkey ed25519 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout -';
const pem = execFileSync('openssl', SELF_SIGNED.split(' '), { stdio: 'pipe' });
https.globalAgent.options.ca = pem;

describe.each(['http', 'https'])('over %s', (scheme) => {
  async function serve(handler) {
    const server =
      scheme === 'http' ? http.createServer(handler) : https.createServer({ key: pem, cert: pem }, handler);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    const url = `${scheme}://127.0.0.1:${server.address().port}/`;
    const send = (more = {}) => sendHttp({ method: 'POST', url, headers: {}, timeout: 30_000, ...more });
    return { server, url, send };
  }

  it('uses one connection for requests that follow each other', async () => {
    const { send } = await serve(({ socket }, response) => response.end(String(socket.remotePort)));
    expect(await send()).toEqual(await send());
  });

  it('gives each of many parallel requests its own answer', async () => {
    const { send } = await serve(async (request, response) => {
      const body = await text(request);
      setTimeout(() => response.end(body), Math.random() * 20);
    });
    const bodies = Array.from({ length: 20 }, (_, index) => `é${index}`.repeat(index * 2000));
    for (let round = 0; round < 3; round++)
      expect(await Promise.all(bodies.map(async (text) => (await send({ text })).text))).toEqual(bodies);
  });

  it('never gives a late answer to the next request', async () => {
    const { send } = await serve(async (request, response) => {
      const delay = await text(request);
      setTimeout(() => response.end(delay), Number(delay));
    });
    await send({ text: '0' });
    await expect(send({ text: '100', timeout: 20 })).rejects.toMatchObject({ kind: 'timeout' });
    expect((await send({ text: '200' })).text).toBe('200');
  });

  it('tells a kept connection that was dropped from a new one that broke, and repeats neither', async () => {
    let count = 0;
    const { send } = await serve(({ socket }, response) =>
      ++count === 1 ? response.end() : socket.destroy(),
    );
    await send();
    await expect(send()).rejects.toMatchObject({ kind: 'stale' });
    await expect(send()).rejects.toMatchObject({ kind: 'broken' });
    expect(count).toBe(3);
  });

  it('takes half an answer on a kept connection as broken', async () => {
    let count = 0;
    const { send } = await serve((_, response) =>
      ++count === 1 ? response.end() : response.write('a', () => response.destroy()),
    );
    await send();
    await expect(send()).rejects.toMatchObject({ kind: 'broken' });
  });

  it('refuses a header that would end the head', async () => {
    const { send } = await serve((_, response) => response.end());
    await expect(send({ headers: { 'mcp-method': 'a\r\n\r\nb' } })).rejects.toThrow('mcp-method');
  });

  it.runIf(scheme === 'http')('keeps a process alive for an answer, and no longer', async () => {
    const { server, url } = await serve((_, response) => setTimeout(() => response.end('late'), 100));
    server.keepAliveTimeout = 0;
    const script = `import { sendHttp } from ${JSON.stringify(new URL('http.ts', import.meta.url))};
      const request = { method: 'GET', url: '${url}', headers: {}, timeout: 600_000 };
      console.log((await sendHttp(request)).text, (await sendHttp(request)).text);`;
    const args = ['--import=tsx', '--input-type=module', '-e', script];
    expect((await promisify(execFile)(process.execPath, args)).stdout).toBe('late late\n');
  });
});
