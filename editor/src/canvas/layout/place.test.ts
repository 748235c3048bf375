import { TEMPLATES } from '@statewright/engine/internal';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildDiagram } from '../diagram.ts';
import { setAtPath } from '../json.ts';
import { crowded, everything } from '../testing/definitions.ts';
import { arrangeDiagram } from './arrange.ts';
import { getBounds, boxesOverlap } from './geometry.ts';
import { placeLines, placeStates } from './place.ts';

function lay(definition) {
  const diagram = buildDiagram(definition);
  const arrangement = arrangeDiagram(diagram);
  const states = placeStates(diagram, arrangement);
  return { states, lines: placeLines(diagram.links, states, arrangement) };
}

const dot = (point) => ({ ...point, width: 0, height: 0 });
const touches = (point, box) => boxesOverlap(dot(point), box, 1) && !boxesOverlap(dot(point), box);

/** All that would make the picture hard to read. */
function flaws({ states, lines }) {
  const boxes = [...states, ...lines.map(({ link, label }) => [link.id, label])];
  const found = boxes.flatMap(([name, box], at) =>
    boxes
      .slice(at + 1)
      .flatMap(([other, second]) => (boxesOverlap(box, second) ? [`${name} covers ${other}`] : [])),
  );
  for (const { link, points } of lines) {
    if (!touches(points[0], states.get(link.from)) || !touches(points.at(-1), states.get(link.to)))
      found.push(`${link.id} is loose`);
    const segments = points.slice(1).map((point, at) => getBounds([dot(points[at]), dot(point)]));
    if (segments.some(({ width, height }) => width > 0 && height > 0)) found.push(`${link.id} slants`);
    for (const [name, box] of boxes) {
      if (name !== link.id && segments.some((segment) => boxesOverlap(segment, box)))
        found.push(`${link.id} crosses ${name}`);
    }
  }
  return found;
}

it.each([...Object.entries(TEMPLATES), ['every construct', everything()], ['100 states', crowded(100)]])(
  'lays out %s with no line or label over a state or another label',
  (_, definition) => expect(flaws(lay(definition))).toEqual([]),
);

it('sets a long workflow in columns, in the order of its steps', () => {
  const { states } = lay(crowded(100));
  const { width, height } = getBounds([...states.values()]);
  expect(Math.max(width / height, height / width)).toBeLessThan(2);
  const steps = Array.from({ length: 98 }, (_, index) => states.get(`step_${index}`));
  expect(steps.toSorted((a, b) => a.x - b.x || a.y - b.y)).toEqual(steps);
});

it('keeps one column where a cut would part many lines', () => {
  const definition = crowded(60);
  for (let step = 50; step < 55; step++) definition.states[`step_${step}`].on.RESTART = 'step_0';
  const { states } = lay(definition);
  expect(states.get('step_57').x).toBe(states.get('step_0').x);
});

it('keeps the first state on top while a mistyped target cuts it off', () => {
  const { states } = lay(setAtPath(everything(), ['states', 'build', 'on', 'SPLIT'], 'mistyped'));
  expect(states.get('plan').y).toBeLessThan(states.get('confirm').y);
});

it('keeps lines and labels clear wherever a state is moved by hand', () => {
  const place = fc.record({
    x: fc.integer({ min: -300, max: 1100 }),
    y: fc.integer({ min: -300, max: 1300 }),
  });
  fc.assert(
    fc.property(fc.constantFrom(...Object.keys(everything().states)), place, (name, position) => {
      expect(flaws(lay(setAtPath(everything(), ['states', name, '_position'], position)))).toEqual([]);
    }),
    { seed: 1, numRuns: 40 },
  );
});

it('moves no other state when one is moved to a free place', () => {
  const before = lay(everything()).states;
  const after = lay(setAtPath(everything(), ['states', 'review', '_position'], { x: -600, y: 100 })).states;
  expect(after).toEqual(new Map([...before, ['review', { ...before.get('review'), x: -600, y: 100 }]]));
});

it('lays out the largest workflow that the language allows', () => {
  const { states, lines } = lay(crowded(1000));
  expect(new Set([...states.values()].map(({ x, y }) => `${x} ${y}`)).size).toBe(1000);
  expect(lines.length).toBeGreaterThan(1000);
});

it('copes with a position far outside any screen', () => {
  const far = setAtPath(everything(), ['states', 'plan', '_position'], { x: 1e300, y: -1e300 });
  expect(
    lay(far)
      .lines.flatMap((line) => line.points)
      .every(({ x, y }) => Number.isFinite(x + y)),
  ).toBe(true);
});
