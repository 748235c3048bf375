import { pagePaths } from '@statewright/api/client';

export const paths = {
  ...pagePaths,
  insights: (name: string) => `${pagePaths.workflow(name)}/insights`,
  refusals: (name: string, filter: Record<string, string>) =>
    `${pagePaths.workflow(name)}/refusals?${new URLSearchParams(filter)}`,
  runEvent: (run: string, seq: number) => `${pagePaths.run(run)}?seq=${seq}`,
  draftFromRuns: (name?: string) => (name ? `/draft?workflow=${encodeURIComponent(name)}` : '/draft'),
  whatIf: (name: string, run: string) => `${pagePaths.workflow(name)}?whatif=${run}`,
  start: (name: string) => `/start/${encodeURIComponent(name)}`,
  runsOf: (name: string) => `/runs?workflow=${encodeURIComponent(name)}`,
};
