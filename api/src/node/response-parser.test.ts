import { expect, it } from 'vitest';
import { ResponseParser } from './response-parser.ts';

const toBytes = (text) => Buffer.from(text).toString('latin1');

const RESPONSES = [
  ['a length', 'HTTP/1.1 200 OK\r\nContent-Length: 6\r\n\r\n计划', 200, '计划', true],
  ['no content', 'HTTP/1.1 204 No Content\r\nVary: Origin\r\n\r\n', 204, '', true],
  [
    'a field that only ends like the length',
    'HTTP/1.1 200 OK\r\nX-Content-Length: 1\r\ncontent-length:2\r\n\r\nab',
    200,
    'ab',
    true,
  ],
  [
    'chunks',
    'HTTP/1.1 200 OK\r\nTransfer-Encoding: Chunked\r\n\r\nA;x=y\r\n0\r\n\r\n56789\r\n3\r\n计\r\n0\r\n\r\n',
    200,
    '0\r\n\r\n56789计',
    true,
  ],
  [
    'a trailer',
    'HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n1\r\na\r\n0\r\nExpires: 0\r\n\r\n',
    200,
    'a',
    true,
  ],
  [
    'an interim response',
    'HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 502 Bad Gateway\r\nContent-Length: 1\r\n\r\na',
    502,
    'a',
    true,
  ],
  ['a wish to close', 'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 1\r\n\r\na', 200, 'a', false],
  ['the old protocol', 'HTTP/1.0 200 OK\r\nContent-Length: 1\r\n\r\na', 200, 'a', false],
];

it.each(RESPONSES)('reads a response with %s, wherever it is split', (_, whole, status, text, keepsAlive) => {
  const bytes = toBytes(whole);
  for (let split = 0; split < bytes.length; split++) {
    const parser = new ResponseParser();
    expect(parser.push(bytes.slice(0, split))).toBeUndefined();
    expect(parser.push(bytes.slice(split))).toEqual({ status, text });
    expect(parser.keepsAlive).toBe(keepsAlive);
  }
});

it.each(RESPONSES)('never takes a part of a response with %s for the whole', (_, whole) => {
  const bytes = toBytes(whole);
  for (let length = 0; length < bytes.length; length++) {
    const parser = new ResponseParser();
    expect(parser.push(bytes.slice(0, length)) ?? parser.close()).toBeUndefined();
  }
});

it('reads a body that ends with the connection', () => {
  const parser = new ResponseParser();
  expect(parser.push('HTTP/1.1 200 OK\r\n\r\nab')).toBeUndefined();
  expect(parser.close()).toEqual({ status: 200, text: 'ab' });
  expect(parser.keepsAlive).toBe(false);
});

it('does not keep a connection that sent more than the response', () => {
  const parser = new ResponseParser();
  expect(parser.push('HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\nab')).toEqual({ status: 200, text: 'a' });
  expect(parser.keepsAlive).toBe(false);
});

it.each([
  'SSH-2.0-OpenSSH_9.2\r\n',
  'HTTP/1.1 OK\r\n\r\n',
  'HTTP/1.1 200 OK\r\nContent-Length: many\r\n\r\n',
  'HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n',
  'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nx\r\n',
])('refuses %j at once', (bytes) => expect(() => new ResponseParser().push(bytes)).toThrow('not HTTP'));
