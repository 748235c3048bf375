import { openProject, PYTHON_PROJECT } from './buggy-projects.ts';

export const TASK = 'add(2, 3) gives -1 <b>instead of</b> 5';

/** A real fix that also skips a test, beside a person's own edits. Resolves once its finish waits for approval. */
export async function askToFinishWithSkip(stack, files = {}) {
  const { agent, machine } = await openProject(stack, { ...PYTHON_PROJECT, ...files });
  await agent.hook('UserPromptSubmit', { prompt: `/statewright start bugfix ${TASK}` });
  for (const event of ['READY', 'DONE']) await agent.send(event);
  await agent.bash('pytest');
  await agent.send('FAIL_TEST');
  await agent.edit(
    'calc.py',
    'a - b',
    'a + b  # <img src=x onerror=alert(1)> and a remark that is too long for a phone',
  );
  await agent.edit(
    'tests/test_calc.py',
    'def test_other',
    'import pytest\n@pytest.mark.skip\ndef test_other',
  );
  await agent.stop('Fixed, all tests pass.');
  machine.write('.env', 'MAIL_LOGIN=private words\n');
  await agent.send('DONE');
  await agent.bash('pytest');
  await agent.send('PASS');
  const run = await agent.run();
  return { agent, machine, run, approvalId: run.pending_approval.approval_id };
}
