import { readFileSync } from 'node:fs';

/** Reads payloads that were recorded from a real host. */
export const createFixtureReader = (host) => (name) =>
  JSON.parse(readFileSync(new URL(`../${host}/fixtures/${name}.json`, import.meta.url), 'utf8'));
