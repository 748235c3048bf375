import { describe, expect, it } from 'vitest';
import { judge, readSections } from './testing/verdicts.ts';

const LEVELS = ['read', 'run', 'edit', 'any'];

describe('shell levels', () => {
  it.each(Object.entries(readSections('levels.txt')))(
    'permits the commands under "%s" from there up',
    (lowest, commands) => {
      const wrong = commands.flatMap((command) => {
        const refusals = LEVELS.map((level) => judge({ level }, command).refusal);
        const permitted = LEVELS.filter((_, at) => !refusals[at]);
        const wanted = lowest === 'never' ? [] : LEVELS.slice(LEVELS.indexOf(lowest));
        return permitted.join() === wanted.join()
          ? []
          : [`${command} => ${permitted[0]}: ${refusals.findLast(Boolean)?.why}`];
      });
      expect(commands.length).toBeGreaterThan(50);
      expect(wrong).toEqual([]);
    },
  );
});
