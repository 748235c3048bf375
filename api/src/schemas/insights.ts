import { z } from 'zod';
import { count } from './common.ts';
import { identity } from './people.ts';

const totals = z.object({
  runs: count,
  completed: count,
  failed: count,
  abandoned: count,
  unfinished: count,
  sent_back: count.describe('Runs whose agent tried to stop with unproven changes'),
  tests_weakened: count.describe(
    'Runs that have, or ended with, a changed, skipped or removed test or changed test settings',
  ),
  waited_seconds: count.describe('Time spent waiting for an approval or an answer'),
});
export type RunTotals = z.infer<typeof totals>;

export const insights = z.object({
  total: totals,
  workflows: z.array(totals.extend({ workflow: z.string() })),
  people: z.array(totals.extend({ owner: identity })),
  repositories: z.array(totals.extend({ repository: z.string().nullable() })),
  complete: z.boolean().describe('false: only the newest runs were counted. Choose a shorter period.'),
});
export type Insights = z.infer<typeof insights>;
