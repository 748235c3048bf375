import { describe, expect, it } from 'vitest';
import { createClient } from './client.ts';

const events = (...chunks: Uint8Array[]) => new Response(ReadableStream.from(chunks));
const bytes = (text) => new TextEncoder().encode(text);

function clientAnswering(...responses) {
  const sent = [];
  const fetch = async (url, init) => {
    sent.push({ url, ...init });
    const next = responses.shift();
    if (next instanceof Error) throw next;
    return next;
  };
  return { sent, api: createClient({ url: 'http://gateway.test/', token: 'key', fetch }) };
}

describe('the client', () => {
  it('keeps any name within its own segment of the path', async () => {
    const { api, sent } = clientAnswering(Response.json({}));
    await api.request('GET /api/workflows/:name', {
      params: { name: 'a/b?c' },
      query: { version: undefined },
    });
    expect(sent).toMatchObject([
      { url: 'http://gateway.test/api/workflows/a%2Fb%3Fc', headers: { authorization: 'Bearer key' } },
    ]);
  });

  it.each([
    [
      Response.json({ error: { code: 'not_found', message: 'There is no run.' } }, { status: 404 }),
      { status: 404, code: 'not_found' },
    ],
    [new Response('<h1>Bad gateway</h1>', { status: 502 }), { status: 502, code: 'unexpected' }],
    [new TypeError('fetch failed'), { status: 0, code: 'unreachable' }],
  ])('turns failure %# into an error with a status and a code', async (response, error) => {
    await expect(clientAnswering(response).api.request('GET /api/me')).rejects.toMatchObject(error);
  });

  it('reads events however they are cut, resumes after the last one, and gives up on a refusal', async () => {
    const text = bytes(': hello\n\nid: 7\ndata: {"type":"workflow","name":"计划"}\n\n');
    const { api, sent } = clientAnswering(
      events(...[...text].map((byte) => Uint8Array.of(byte))),
      new Response('', { status: 401 }),
    );
    const stream = api.stream();
    expect((await stream.next()).value).toEqual({ type: 'workflow', name: '计划' });
    await expect(stream.next()).rejects.toMatchObject({ status: 401 });
    expect(sent[1].headers['last-event-id']).toBe('7');
  });
});
