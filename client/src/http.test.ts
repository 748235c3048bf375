import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, expect, it, onTestFinished } from 'vitest';
import { requestJson } from './http.ts';

async function serve(handler) {
  const server = createServer(handler);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}/team` };
}

const post = (url, { key = 'k', timeout = 30_000, body = {} } = {}) =>
  requestJson({ url, key }, { method: 'POST', path: '/x', body, timeout });

const ask = async (handler, options = {}) => post((await serve(handler)).url, options);

describe('a request to the gateway', () => {
  it('sends the key and a large body, and reads an answer that comes in chunks', async () => {
    const body = { text: '计划'.repeat(200_000) };
    const answer = await ask(
      async (sent, response) => {
        const bytes = Buffer.from(
          JSON.stringify([sent.url, sent.headers.authorization, JSON.parse(await text(sent))]),
        );
        response.write(bytes.subarray(0, 41));
        response.end(bytes.subarray(41));
      },
      { body },
    );
    expect(answer).toEqual(['/team/x', 'Bearer k', body]);
  });

  it.each([
    [
      'a refusal',
      (_, response) => response.writeHead(401).end('{"error":{"message":"Revoked."}}'),
      /401: Revoked/,
    ],
    ['a web page', (_, response) => response.end('<html>'), /not as a Statewright gateway/],
    [
      'half an answer',
      (_, response) => response.writeHead(200, { 'content-length': 9 }).write('{}', () => response.destroy()),
      /cannot be reached/,
    ],
  ])('takes %s as a fault', (_name, handler, message) => expect(ask(handler)).rejects.toThrow(message));

  it('gives up at its deadline', () =>
    expect(ask(() => {}, { timeout: 50 })).rejects.toMatchObject({ timedOut: true }));

  it('refuses a key that would break the request', () =>
    expect(ask(() => {}, { key: 'a\r\nb' })).rejects.toThrow('character'));

  it('is sent again if the gateway dropped the kept connection', async () => {
    let count = 0;
    const { url } = await serve(({ socket }, response) =>
      ++count === 2 ? socket.destroy() : response.end(String(count)),
    );
    expect([await post(url), await post(url)]).toEqual([1, 3]);
  });

  it('may have arrived if the gateway died on the kept connection', async () => {
    let count = 0;
    const { server, url } = await serve((_, response) =>
      ++count === 1 ? response.end('1') : server.close().closeAllConnections(),
    );
    await post(url);
    await expect(post(url)).rejects.toMatchObject({ neverSent: false });
  });

  it('knows that a request to a closed port was never sent', async () => {
    const server = createServer();
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${server.address().port}`;
    await once(server.close(), 'close');
    await expect(
      requestJson({ url, key: 'k' }, { method: 'GET', path: '/', timeout: 30_000 }),
    ).rejects.toMatchObject({ neverSent: true, message: expect.stringContaining('ECONNREFUSED') });
  });
});
