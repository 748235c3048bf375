import { expect, it, onTestFinished } from 'vitest';
import { runCli, startStack } from '../support/stack.ts';

it('lets whoever holds the data folder set a forgotten password, with the stack up or down', async () => {
  const stack = await startStack();
  onTestFinished(() => stack.stop());
  const email = 'admin@example.com';
  const accept = (link, password) =>
    stack.api('POST', '/api/invitations/accept', { token: /#(\S+)/.exec(link)[1], email, password }, '');
  const signIn = async (password) =>
    (await stack.request('POST', '/api/sign-in', { email, password }, '')).status;
  const reset = (who, ...flags) => runCli(['reset-password', who, ...flags], { env: stack.settings });
  await accept(stack.setupLink(), 'the forgotten one');

  expect(await reset('nobody@example.com')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(email),
  });
  expect((await reset(email, '--data-dir', 'nowhere')).stderr).toContain('no Statewright data');

  const { stdout } = await reset('Admin@Example.com');
  expect(stdout).toContain(`${stack.url}/join#`);
  await accept(stdout, 'the second one');
  expect([await signIn('the forgotten one'), await signIn('the second one')]).toEqual([401, 200]);

  await stack.kill('SIGINT');
  const whileDown = await reset(email);
  await stack.restart();
  await accept(whileDown.stdout, 'the third one');
  expect(await signIn('the third one')).toBe(200);
});
