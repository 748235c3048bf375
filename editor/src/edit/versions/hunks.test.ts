import { expect, it } from 'vitest';
import { setAtPath } from '../../canvas/json.ts';
import { crowded } from '../../canvas/testing/definitions.ts';
import { diffDefinitions } from './hunks.ts';

it('names the place of each change, which its few lines of context may not show', () => {
  const before = setAtPath(crowded(20), ['states', 'step_2', 'instructions'], 'A brace: {');
  const after = setAtPath(
    setAtPath(before, ['states', 'step_5', 'on', 'SKIP', 'requires_approval'], undefined),
    ['states', 'step_12', 'allowed_tools', 2],
    'Bash',
  );
  expect(
    diffDefinitions(before, after).map(({ place, lines }) => [
      place.join('.'),
      ...lines.filter((line) => line[0] !== ' '),
    ]),
  ).toEqual([
    ['states.step_5.on.SKIP', '-          "requires_approval": true'],
    ['states.step_12.allowed_tools', '+        "Bash"'],
  ]);
});

it('names only what encloses all of several changes that lie close together', () => {
  const after = setAtPath(
    setAtPath(crowded(20), ['states', 'step_2', 'on', 'BLOCKED'], 'done'),
    ['states', 'step_3', 'allowed_tools', 0],
    'Bash',
  );
  expect(diffDefinitions(crowded(20), after).map(({ place }) => place)).toEqual([['states']]);
});

it('leaves out positions', () => {
  expect(
    diffDefinitions(crowded(5), setAtPath(crowded(5), ['states', 'done', '_position'], { x: 1, y: 2 })),
  ).toEqual([]);
});
