import { expect, it } from 'vitest';
import { parseServerAddress } from './address.ts';

it.each([
  ['http://gpu-box:11434/v1/', 'http://gpu-box:11434'],
  ['https://example.com/ollama/api', 'https://example.com/ollama'],
  ['http://gpu-box', 'http://gpu-box'],
  ['gpu-box', 'http://gpu-box:11434'],
  [' "gpu-box:8080/ollama" ', 'http://gpu-box:8080/ollama'],
  [':8080', 'http://127.0.0.1:8080'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['http://0.0.0.0:11434', 'http://127.0.0.1:11434'],
  ['::', 'http://[::1]:11434'],
  ['::1', 'http://[::1]:11434'],
  ['fe80::1', 'http://[fe80::1]:11434'],
  ['[::]:8080', 'http://[::1]:8080'],
  ['ollama.com', 'https://ollama.com'],
])("reads Ollama's address %j as Ollama does", (typed, url) =>
  expect(parseServerAddress('ollama', typed)).toEqual({ url }),
);

it.each([
  ['localhost:1234', 'http://localhost:1234/v1'],
  ['http://gpu-box:8000/v1/', 'http://gpu-box:8000/v1'],
  ['http://gpu-box:8000/v1/chat/completions', 'http://gpu-box:8000/v1'],
  ['https://example.com/llama', 'https://example.com/llama/v1'],
  ['https://example.com/v1beta/openai/', 'https://example.com/v1beta/openai'],
])('finds the base of the OpenAI API in %j', (typed, url) =>
  expect(parseServerAddress('openai', typed)).toEqual({ url }),
);

it.each(['http://ada:p%2Fss@w@gpu-box:11434', 'ada:p%2Fss@w@gpu-box'])('takes the login out of %j', (typed) =>
  expect(parseServerAddress('ollama', typed)).toEqual({ url: 'http://gpu-box:11434', login: 'ada:p/ss@w' }),
);

it.each([
  'ftp://ada:secret@box',
  'http://ada:12/secret@box',
  'http://ada:secret#@box',
  'ada:secret@box:port',
])('refuses %j without showing its password', (typed) => {
  expect(() => parseServerAddress('ollama', typed)).toThrow('is not an Ollama address');
  expect(() => parseServerAddress('ollama', typed)).not.toThrow('secret');
});
