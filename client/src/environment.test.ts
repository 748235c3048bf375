import { execFileSync } from 'node:child_process';
import { expect, it, vi } from 'vitest';
import { prefixEnvironment } from './environment.ts';
import { useScratch } from './testing/scratch.ts';

const scratch = useScratch();
const run = (shell, command, env) =>
  execFileSync(shell, ['-c', prefixEnvironment(command, env)], { cwd: scratch.root, encoding: 'utf8' });

it.each(['sh', 'bash'])('gives %s a value as text, whatever it holds', (shell) => {
  const value = `it's "$(echo run)" \`echo run\` \\ ~ ; 计划\nnext`;
  expect(run(shell, 'printf %s "$V" # a comment', { unset: [], set: { V: value } })).toBe(value);
});

it('removes variables by name and by pattern, for every command of a chain', () => {
  for (const name of ['T_ONE', 'T_CLOUD_A', 'T_KEPT']) vi.stubEnv(name, 'x');
  expect(run('bash', 'true && env | grep ^T_', { unset: ['T_ONE', 'T_CLOUD_*'], set: {} })).toBe(
    'T_KEPT=x\n',
  );
});

it('leaves a command alone when there is nothing to scope', () => {
  expect(prefixEnvironment('ls', { unset: ['NO_SUCH_*'], set: {} })).toBe('ls');
});
