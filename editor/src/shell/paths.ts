import { pagePaths } from '@statewright/api/client';

export const paths = {
  ...pagePaths,
  insights: (name: string) => `${pagePaths.workflow(name)}/insights`,
  whatIf: (name: string, run: string) => `${pagePaths.workflow(name)}?whatif=${run}`,
  start: (name: string) => `/start/${encodeURIComponent(name)}`,
  runsOf: (name: string) => `/runs?workflow=${encodeURIComponent(name)}`,
};
