import { expect, it } from 'vitest';
import { hashDefinition } from './hash.ts';

const states = { a: { allowed_tools: ['Read'], on: { GO: 'b' } }, b: { type: 'final' } };
const hash = (changes = {}, children?) => hashDefinition({ initial: 'a', states, ...changes }, children);

it('ignores layout and the order of keys', () => {
  const moved = {
    b: { _position: { x: 1, y: 2 }, type: 'final' },
    a: { on: { GO: 'b' }, allowed_tools: ['Read'] },
  };
  expect(hashDefinition({ states: moved, initial: 'a' })).toBe(hash());
  expect(hash()).toMatch(/^[0-9a-f]{64}$/);
});

it('covers every other key, and the hashes of invoked workflows', () => {
  const hashes = [
    hash(),
    hash({ states: { ...states, a: { ...states.a, allowed_tools: ['Bash'] } } }),
    hash({ context: { _position: 1 } }),
    hash({ context: { _position: 2 } }),
    hash({ context: JSON.parse('{"__proto__": 1}') }),
    hash({ context: JSON.parse('{"__proto__": 2}') }),
    hash({}, { child: 'one' }),
    hash({}, { child: 'two' }),
  ];
  expect(new Set(hashes).size).toBe(hashes.length);
});

it('covers the order of interrupts, since the first match is taken', () => {
  const [one, two] = ['a', 'b'].map((target) => ({ trigger: { file_pattern: '*' }, target }));
  expect(hash({ interrupts: { one, two } })).not.toBe(hash({ interrupts: { two, one } }));
});
