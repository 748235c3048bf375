import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { hasNpmSucceeded } from './npm-logs.ts';

/** Runs the real npm in a package with this test script. */
function runNpm(script: string, command = 'npm test') {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'statewright-npm-')));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const cwd = join(home, 'app');
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), JSON.stringify({ scripts: { test: script } }));
  const env = { PATH: process.env.PATH, HOME: home, npm_config_update_notifier: 'false' };
  const logs = { env, home, since: Date.now() };
  spawnSync('bash', ['-c', `${command} 2>&1 | tail -1`], { cwd, env });
  return { logs, cwd };
}

it('finds the success of this run, and not that of an earlier one or of another folder', () => {
  const { logs, cwd } = runNpm('true');
  expect(hasNpmSucceeded(logs, [cwd])).toBe(true);
  expect(hasNpmSucceeded({ ...logs, since: Date.now() }, [cwd])).toBe(false);
  expect(hasNpmSucceeded(logs, [`${cwd}-2`])).toBe(false);
}, 60_000);

it.each([
  ['failed', 'false', 'npm test'],
  ['was stopped', 'sleep 5', 'timeout 3 npm test'],
  ['keeps no log', 'true', 'npm test --logs-max=0'],
  ['may have deleted a log', 'true', 'npm test --logs-max=1'],
])(
  'finds none when npm %s',
  (_, script, command) => {
    const { logs, cwd } = runNpm(script, command);
    expect(hasNpmSucceeded(logs, [cwd])).toBe(false);
  },
  60_000,
);
