import { pages } from '@statewright/api/client';

export const paths = {
  ...pages,
  insights: (name: string) => `${pages.workflow(name)}/insights`,
  whatIf: (name: string, run: string) => `${pages.workflow(name)}?whatif=${run}`,
  start: (name: string) => `/start/${encodeURIComponent(name)}`,
  runsOf: (name: string) => `/runs?workflow=${encodeURIComponent(name)}`,
};
