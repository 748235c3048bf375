import { countFromTotal, countWords, sumCaptures, type Runner } from './runner.ts';

export const rspec: Runner = {
  name: 'rspec',
  inProcess: true,
  command: /^rspec\b/,
  summary: /^\d+ examples?, \d+ failures?.*/,
  count(summary) {
    const { failed, skipped } = countWords(summary);
    return countFromTotal(sumCaptures(summary, /^(\d+)/), failed, skipped);
  },
  failure: /^rspec '?(\S+?\.rb)[:[]\S+ # (.*)/,
  loadError: /^(?:An error occurred while loading|While loading) (\S+\.rb)/,
  filtered: /^Run options:\s+include /,
};
