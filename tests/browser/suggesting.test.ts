import { expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { useEditor, violations } from './support/browser.ts';
import { stored, textOf } from './support/canvas.ts';
import { button } from './support/controls.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();

async function load(name) {
  const agent = await startAgent(editor.stack);
  return { agent, id: await agent.load(name) };
}

it('turns a refusal into a draft, and shows what else that lets through', async () => {
  await editor.stack.publish('strict', gated());
  const { agent, id } = await load('strict');
  for (const command of ['npm run lint', 'npm run lint -- --fix', 'git push'])
    expect(await agent.bash(command)).toBe('deny');

  const page = await editor.open('/workflows/strict/insights');
  await textOf(page.getByRole('row', { name: 'shell' })).toMatch(/3 in planning[^]*3$/);
  await page.getByRole('link', { name: '3 in planning' }).click();
  await page
    .getByRole('listitem')
    .filter({ hasText: /npm run lint\s+1/ })
    .getByRole('link')
    .click();
  await page.waitForURL(`**/runs/${id}?seq=2`);
  await page.getByRole('link', { name: 'Allow this from now on' }).click();

  const proposal = page.getByRole('region', { name: 'Proposed change' });
  await textOf(proposal).toMatch(/\+ +"npm run lint"[^]*also have let through[^]*npm run lint -- --fix/);
  expect(await proposal.innerText()).not.toContain('git push');
  expect(await violations(page)).toEqual([]);
  await button(page, 'Save as a draft').click();
  await button(page, 'Add state').waitFor();
  const { definition, published } = await stored(editor, 'strict');
  expect([definition.states.planning.allowed_commands, published.version]).toEqual([['npm run lint'], 1]);
});

it('says so when only opening the whole shell would allow a command', async () => {
  await editor.stack.publish('redirected', gated());
  const { agent } = await load('redirected');
  await agent.bash('echo done > notes.md');
  const page = await editor.open('/workflows/redirected/refusals?allow=all');
  await textOf(page.getByRole('region', { name: 'Proposed change' })).toMatch(
    /"notes.md"[^]*allows every shell command in “planning”/,
  );
});

it('drafts a workflow from five watched runs, which allows them and refuses an early edit', async () => {
  await editor.stack.publish('watching', {
    initial: 'working',
    meta: { mode: 'observe' },
    states: { working: { on: { DONE: 'done' } }, done: { type: 'final' } },
  });
  const work = async (agent, file, move = async () => undefined) => {
    const verdicts = [await agent.read(file), await agent.bash('git status')];
    await move('READY');
    verdicts.push(await agent.edit(file));
    await move('IMPLEMENTED');
    return [...verdicts, await agent.bash(`npm test -- ${file}`)];
  };
  const files = ['src/a.ts', 'src/b.ts', 'lib/c.ts', 'src/d/e.ts', 'README.md'];
  for (const file of files) await work((await load('watching')).agent, file);

  const page = await editor.open('/runs?workflow=watching');
  await page.getByRole('link', { name: 'Draft a workflow from runs' }).click();
  for (const index of files.keys()) await page.getByRole('checkbox').nth(index).check();
  await page.getByText('It replays 5 runs with no refusal').waitFor();
  expect(await violations(page)).toEqual([]);
  await page.getByLabel('Name', { exact: true }).fill('drafted');
  await button(page, 'Create the draft').click();
  await button(page, 'Add state').waitFor();
  const { definition, published, errors } = await stored(editor, 'drafted');
  expect([published, errors]).toEqual([null, 0]);

  await editor.stack.publish('drafted', definition);
  for (const file of files) {
    const { agent } = await load('drafted');
    expect(await agent.edit(file)).toBe('deny');
    expect(await work(agent, file, agent.send)).toEqual(['allow', 'allow', 'allow', 'allow']);
  }
});
