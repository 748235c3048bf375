import { describe, expect, it } from 'vitest';
import { POLICIES, corpus, judge } from './testing/verdicts.ts';

describe('the labelled corpus', () => {
  it('has no wrong verdict', () => {
    const wrong = corpus.flatMap(({ policy, command, expect: wanted }) => {
      const { refusal } = judge(POLICIES[policy], command);
      return (refusal ? 'deny' : 'allow') === wanted
        ? []
        : [`${policy}: ${command}: ${refusal?.why ?? 'allowed'}`];
    });
    expect(corpus).toHaveLength(312);
    expect(wrong).toEqual([]);
  });
});
