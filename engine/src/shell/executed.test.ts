import { afterAll, describe, expect, it } from 'vitest';
import { parseCommand } from './index.ts';
import { flattenCommands } from './simple-command.ts';
import { createScratchRepository } from './testing/repository.ts';
import { corpus, judge, readSections } from './testing/verdicts.ts';

/** Programs that would look beyond the scratch folder: at a server, a daemon, an installation or other processes. */
const LOOKS_ELSEWHERE =
  /^(?:gh|docker|kubectl|statewright|claude|npm|yarn|pnpm|pip|uv|go|cargo|rustc|java|mvn|gradle|poetry|ps|sudo|tmux|rtk|mise|direnv|npx)$/;
const OUTSIDE = /^(?:\/(?!dev\/(?:null|std|fd))(?:etc|proc|tmp|home|project)|\.\.|\ufdd6)/;

const staysInside = (command) =>
  flattenCommands(parseCommand(command).commands).every(
    ({ canonical, words }) =>
      !LOOKS_ELSEWHERE.test(canonical[0] ?? '') && !words.some((word) => OUTSIDE.test(word)),
  );

describe('commands that the guard calls read-only', () => {
  const repository = createScratchRepository();
  afterAll(() => repository.remove());

  it('leave a real repository as it was', () => {
    const known = [
      ...corpus.map(({ command }) => command),
      ...Object.values(readSections('levels.txt')).flat(),
      ...readSections('policies.txt')['read_only allows'],
    ];
    const commands = [...new Set(known)].filter(
      (command) => !judge({ level: 'read' }, command).refusal && staysInside(command),
    );
    const before = repository.fingerprint();
    let succeeded = 0;
    for (const command of commands) {
      if (repository.run(command) === 0) succeeded++;
      expect(repository.fingerprint(), command).toBe(before);
    }
    // A command that fails to start proves nothing, so most must really run.
    expect(succeeded).toBeGreaterThan(250);
  }, 300_000);

  it.each(['sort -o README.md README.md', 'git add -A', 'git tag v2', 'chmod +x old.tmp', 'mkdir empty'])(
    'are told from %s by that comparison',
    (command) => {
      const before = repository.fingerprint();
      repository.run(command);
      expect(repository.fingerprint()).not.toBe(before);
    },
    30_000,
  );
});
