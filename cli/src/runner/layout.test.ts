import stringWidth from 'string-width';
import { expect, it } from 'vitest';
import { wrapLine, packStateRows } from './layout.ts';

it('wraps wide characters within the terminal, keeping the indentation and every word', () => {
  const rows = wrapLine({ tone: 'plain', text: `    ${'计划 word '.repeat(20)}` }, 30).map(
    ({ text }) => text,
  );
  expect(rows.every((row) => row.startsWith('    ') && stringWidth(row) <= 30)).toBe(true);
  expect(rows.join(' ').match(/计划|word/g)).toHaveLength(40);
});

it('keeps the current state in view when the states do not all fit', () => {
  const states = Array.from({ length: 200 }, (_, index) => `state ${index}`);
  for (const current of ['state 0', 'state 120', 'state 199']) {
    const rows = packStateRows(states, current, 80, 3);
    expect([rows.length, rows.flat().includes(current)]).toEqual([3, true]);
  }
});
