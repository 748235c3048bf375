import { expect, it } from 'vitest';
import { readInputs, pickUploadName, parseInputValue } from './inputs.ts';

it.each([
  [{ type: 'integer' }, '0', 0],
  [{ type: 'boolean' }, 'false', false],
  [{ type: 'number', enum: [5, 10] }, '1', 10],
  [{ type: 'array' }, 'a\r\n\n[b] c ', ['a', '[b] c']],
  [{ type: 'array' }, '[1, 2]', [1, 2]],
  [{ type: 'string' }, ' ', undefined],
])('reads a %j field that holds %j', (field, text, value) => {
  expect(parseInputValue('field', field, text)).toEqual(value);
});

it('gives each upload a name of its own that needs no quoting', () => {
  expect(pickUploadName("Ada's 作业 (3).pdf", [])).toBe('Ada_s_作业_3_.pdf');
  expect(pickUploadName('-rf', [])).toBe('_rf');
  expect(pickUploadName('a.pdf', ['a.pdf', '2_a.pdf'])).toBe('3_a.pdf');
});

it('refuses files that are too large before reading them', async () => {
  const file = new File([new Uint8Array(21e6)], 'big.pdf');
  await expect(readInputs([['sheet', { type: 'file' }, file]])).rejects.toThrow('20 MB');
});
