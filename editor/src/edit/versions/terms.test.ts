import { compile, diffSurface, buildSurface } from '@statewright/engine/internal';
import { expect, it } from 'vitest';
import { findSurfaceTerms } from './terms.ts';

const surfaceWith = (allowed_tools) =>
  buildSurface(
    compile({
      initial: 'work',
      states: {
        work: { allowed_tools, on: { DONE: { target: 'end', requires_approval: true } } },
        end: { type: 'final' },
      },
    }),
  );
const explained = (items) => findSurfaceTerms(items).map(([, entry]) => entry);

it('explains what a state gets without focusName it', () => {
  expect(explained(surfaceWith(['Read']))).toEqual(['Read', 'read', 'locked']);
});

it('explains only what differs when changes are shown', () => {
  expect(explained(diffSurface(surfaceWith(['Read']), surfaceWith(['Read', 'Bash'])))).toEqual([
    'read',
    'run',
  ]);
});
