import fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildDiagram } from './diagram.ts';
import { findTakenLinks } from './taken.ts';
import { setAtPath } from './json.ts';
import { arrangeDiagram } from './layout/arrange.ts';
import { placeLines, placeStates } from './layout/place.ts';
import { everything, pathsIn } from './testing/definitions.ts';

const told = ({ from, title, marks, to }) =>
  [from, title, ...marks.map((mark) => `${mark.kind}:${mark.text}`), to].join(' ');
const { cards, links } = buildDiagram(everything());
const card = (name) => cards.find((found) => found.name === name);

it('draws every way out of a state, with its guards, gate, branch or invoked workflow', () => {
  expect(links.filter((link) => !link.folded).map(told)).toEqual([
    'plan READY build',
    'plan THINK plan',
    'plan any other event build',
    'build SPLIT fork:docs write',
    'written join all review',
    'build SPLIT fork:lint lint',
    'linted join all review',
    'write DONE written',
    'lint DONE linted',
    'review SHIP guard:green guard:ready approval:approval confirm',
    'review SHIP rejected build',
    'review SHIP guard:otherwise build',
    'review AUDIT invoke:audit review',
    'confirm always guard:answer = "yes" done',
    'confirm always guard:otherwise plan',
  ]);
});

it('marks interrupt handlers, questions and how a final state ends', () => {
  expect(card('migrate').marks).toEqual([{ kind: 'interrupt', text: 'on edit of db/**' }]);
  expect(card('migrate').folded).toMatchObject([{ folded: 'return' }]);
  expect(card('confirm').marks).toEqual([{ kind: 'ask', text: 'Ship it now?' }]);
  expect([card('done').kind, card('failed').kind]).toEqual(['success', 'failure']);
});

it('names a much-used failure state inside its sources, but draws a rare or guarded way to it', () => {
  expect(card('plan').folded).toMatchObject([{ title: 'BLOCKED', to: 'failed', folded: 'failure' }]);
  const guarded = setAtPath(everything(), ['states', 'plan', 'on', 'BLOCKED'], {
    target: 'failed',
    guard: 'green',
  });
  expect(buildDiagram(guarded).cards[0].folded).toEqual([]);
  const rare = { initial: 'a', states: { a: { on: { FAIL: 'failed' } }, failed: { type: 'final' } } };
  expect(buildDiagram(rare).cards[0].folded).toEqual([]);
});

it('keeps an edge to an unknown state in sight', () => {
  expect(buildDiagram({ states: { a: { on: { GO: 'constructor' } } } }).cards[0].folded).toMatchObject([
    { folded: 'missing' },
  ]);
});

it('lights only the link that a move went along', () => {
  const lit = (move) => links.filter((link) => findTakenLinks(links, [move], []).has(link.id)).map(told);
  expect(lit({ from: 'plan', to: 'build', event: 'READY' })).toEqual(['plan READY build']);
  expect(lit({ from: 'plan', to: 'build', event: 'WHATEVER' })).toEqual(['plan any other event build']);
  expect(lit({ from: 'review', to: 'build', event: '$rejected' })).toEqual(['review SHIP rejected build']);
  expect(lit({ from: 'migrate', to: 'build', event: 'CHECKED' })).toEqual(['migrate CHECKED $return']);
});

it('draws the other states whatever is put in any one place', () => {
  const places = pathsIn(everything()).filter((path) => path.join() !== 'states');
  fc.assert(
    fc.property(fc.constantFrom(...places), fc.jsonValue({ maxDepth: 2 }), (path, junk) => {
      const diagram = buildDiagram(setAtPath(everything(), path, junk));
      const arrangement = arrangeDiagram(diagram);
      const states = placeStates(diagram, arrangement);
      expect(states.size).toBe(cards.length);
      expect(placeLines(diagram.links, states, arrangement)).toHaveLength(
        diagram.links.filter((link) => !link.folded).length,
      );
    }),
    { seed: 1, numRuns: 150 },
  );
});
