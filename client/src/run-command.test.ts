import { tmpdir } from 'node:os';
import { expect, it } from 'vitest';
import { runCommand } from './run-command.ts';

const options = { cwd: tmpdir(), env: { PATH: process.env.PATH }, maxCharacters: 1000, throughFile: true };

it('gives a command a file and not a socket to print to, when asked', async () => {
  const command = 'test -f /dev/stdout && echo file; echo error >&2; exit 3';
  expect(await runCommand(command, options)).toEqual({ output: 'file\nerror', exitCode: 3 });
});

it('keeps what that command printed before it was stopped', async () => {
  const result = await runCommand('echo so far; sleep 60', { ...options, timeoutSeconds: 3 });
  expect(result).toEqual({ output: 'so far' });
});
