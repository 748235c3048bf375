import { beforeAll, expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { lit, makeUser, PATIENT, useEditor } from './support/browser.ts';
import { button } from './support/controls.ts';
import { gated, workToGate } from './support/workflows.ts';

const editor = useEditor();
const timeline = (page) => page.getByRole('list', { name: 'Timeline' });

async function load(name = 'fix', options = {}) {
  const agent = await startAgent(editor.stack, options);
  return { agent, id: await agent.load(name) };
}

beforeAll(() => editor.stack.publish('fix', gated()));

it('shows a run as it moves, and lets it through its gate', async () => {
  const page = await editor.open('/runs');
  await page.getByText('No runs yet').waitFor();
  const { agent } = await load();
  await page.getByRole('link', { name: 'fix' }).click();
  await expect.poll(lit(page, 'current'), PATIENT).toEqual(['planning']);

  await workToGate(agent);
  await expect.poll(lit(page, 'waiting'), PATIENT).toEqual(['testing']);
  await timeline(page).getByText('Check tests passed').waitFor();
  await button(page, 'Approve').click();

  await expect.poll(lit(page, 'current'), PATIENT).toEqual(['shipping']);
  await timeline(page).getByText('by Ada').waitFor();
  expect(await agent.tool('get_state')).toMatchObject({ state: 'shipping' });
});

it('allows a refused call once, and only once', async () => {
  const { agent, id } = await load();
  expect(await agent.bash('npm run migrate')).toBe('deny');
  const page = await editor.open(`/runs/${id}`);
  await button(page, 'Allow once').click();
  await button(page.getByRole('dialog'), 'Allow once').click();
  await timeline(page).getByText('A refused call was allowed once').waitFor();

  expect(await button(page, 'Allow once').count()).toBe(0);
  expect([await agent.bash('npm run migrate'), await agent.bash('npm run migrate')]).toEqual([
    'allow',
    'deny',
  ]);
});

it('takes back a call that was allowed once, also on the screen of a second person', async () => {
  const { agent, id } = await load();
  await agent.bash('npm run migrate');
  const [mine, theirs] = [await editor.open(`/runs/${id}`), await editor.open(`/runs/${id}`)];
  await button(mine, 'Allow once').click();
  await button(mine.getByRole('dialog'), 'Allow once').click();
  await button(theirs, 'Withdraw').waitFor();
  await button(theirs, 'Withdraw').click();
  await timeline(mine).getByText('Allowing that call was withdrawn').waitFor();
  await button(mine, 'Allow once').waitFor();
  expect(await agent.bash('npm run migrate')).toBe('deny');
});

it('replays a run to any moment, and reports its cost', async () => {
  const { agent, id } = await load();
  await workToGate(agent);
  const page = await editor.open(`/runs/${id}`);
  await button(page, 'State').click();
  await page.getByLabel('Replay').press('Home');
  await button(page, 'Next move').click();

  const state = page.getByRole('region', { name: 'State' });
  await state.getByRole('heading', { name: 'implementing' }).waitFor();
  expect(await state.innerText()).not.toContain('total.ts');
  await expect.poll(lit(page, 'current'), PATIENT).toEqual(['implementing']);
  await button(page, 'Live').click();
  await state.getByText('src/cart/total.ts').waitFor();

  await button(page, 'Report').click();
  await page.getByText('3 reached, 2 not reached yet').waitFor();
});

it('calls a state skipped only once the run has completed', async () => {
  await editor.stack.publish('short', {
    initial: 'a',
    states: { a: { on: { DONE: 'end', LONG: 'b' } }, b: { on: { DONE: 'end' } }, end: { type: 'final' } },
  });
  const { agent, id } = await load('short');
  const page = await editor.open(`/runs/${id}`);
  await button(page, 'Report').click();
  await page.getByText('1 reached, 2 not reached yet').waitFor();
  await agent.send('DONE');
  await page.getByText('2 reached, 1 skipped').waitFor();
});

it('leads from a run to its replay against the draft', async () => {
  const { id } = await load();
  await load();
  const page = await editor.open(`/runs/${id}`);
  await page.getByRole('link', { name: 'What if…' }).click();
  expect(await page.getByLabel('Replay this run against the draft').inputValue()).toBe(id);
});

it('says that a run does not exist, and offers no second try', async () => {
  const page = await editor.open('/runs/none');
  await page.getByText('There is no run with this id.').waitFor();
  expect(await button(page, 'Try again').count()).toBe(0);
});

it('stops a run, and finds it by its status', async () => {
  const { id } = await load('fix', { project: '/home/dev/to-stop' });
  const page = await editor.open(`/runs/${id}`);
  await button(page, 'Stop').click();
  await page.getByLabel('Reason').fill('Wrong branch');
  await button(page, 'Stop the run').click();
  await timeline(page).getByText('Run abandoned').waitFor();

  await page.getByRole('link', { name: 'Runs', exact: true }).click();
  await page.getByLabel('Status').selectOption('Abandoned');
  await expect
    .poll(() => page.locator('tbody tr').allInnerTexts(), PATIENT)
    .toEqual([expect.stringContaining('to-stop')]);
});

it('brings a request to a phone at once, with evidence apart from claims', async () => {
  await editor.stack.publish('phone', gated({}, 'Ship from the phone?'));
  const page = await editor.open('/approvals', { viewport: { width: 360, height: 740 } });
  await page.getByRole('heading', { name: 'Approvals' }).waitFor();
  const { agent } = await load('phone');
  await workToGate(agent, { risk: 'none at all' });

  const card = page.getByRole('article').filter({ hasText: 'Ship from the phone?' });
  const evidence = await card.getByRole('group', { name: 'Evidence' }).innerText();
  expect(evidence).toContain('tests passed');
  expect(evidence).not.toContain('none at all');
  expect(await card.getByRole('group', { name: 'Claims' }).innerText()).toContain('none at all');
  expect(await page.getByRole('main').evaluate((main) => main.scrollWidth)).toBe(360);

  await button(card, 'Edit context').click();
  await card.getByLabel('Context after approval').fill('{"risk": high}');
  await button(card, 'Approve').click();
  await card.getByText('not valid JSON').waitFor();
  await card.getByLabel('Context after approval').fill('{"risk": "high"}');
  await button(card, 'Approve').click();
  await card.getByText('Approved by Ada').waitFor();
  expect(await agent.tool('get_state')).toMatchObject({ state: 'shipping', context: { risk: 'high' } });
});

it('rejects with a note, and keeps owners from approving where the workflow says so', async () => {
  await editor.stack.publish('four-eyes', gated({ self_approval: false }));
  const owner = await makeUser(editor.stack, 'Owner', 'member');
  const { key } = await editor.stack.api('POST', '/api/keys', { name: 'own' }, owner.token);
  const { approval_id } = await workToGate((await load('four-eyes', { key })).agent);

  const page = await editor.open(`/approvals/${approval_id}`, { as: owner });
  expect(await button(page, 'Approve').isDisabled()).toBe(true);
  await page.getByLabel('Note').fill('Add a test for refunds.');
  await button(page, 'Reject').click();
  await page.getByText('Rejected by Owner').waitFor();
  expect(await editor.stack.api('GET', `/api/approvals/${approval_id}`)).toMatchObject({
    status: 'rejected',
    review_note: 'Add a test for refunds.',
  });
});

it('shows markup in names, commands and messages as text', async () => {
  const markup = (label) => `<img src=x class=injected><b class=injected>${label}</b>`;
  const [name, state, message, claim] = ['a/b?c#d %', 'state', 'message', 'claim'].map(markup);
  const exit = { target: 'end', requires_approval: true, approval_message: message };
  await editor.stack.publish(name, {
    initial: state,
    states: { [state]: { allowed_tools: [], on: { GO: exit } }, end: { type: 'final' } },
  });
  const { agent, id } = await load(name);
  await agent.bash(`echo '${markup('command')}'`);
  await agent.send('GO', { claim });

  const page = await editor.open('/');
  for (const [path, texts] of [
    [`/runs/${id}`, [name, state, message, markup('command')]],
    ['/runs', [name, state]],
    ['/approvals', [name, state, message, claim]],
    ['/workflows', [name]],
    [`/workflows/${encodeURIComponent(name)}/insights`, [name, state]],
  ]) {
    await page.goto(path);
    for (const text of texts)
      await expect.poll(() => page.getByRole('main').innerText(), PATIENT).toContain(text);
    expect(await page.locator('.injected').count()).toBe(0);
  }
});

it('says when the gateway is away, and catches up once it is back', async () => {
  const { agent, id } = await load();
  const page = await editor.open(`/runs/${id}`);
  await expect.poll(lit(page, 'current'), PATIENT).toEqual(['planning']);
  await editor.stack.kill('SIGINT');
  await page.getByText('Reconnecting').waitFor();
  await editor.stack.restart();
  await agent.send('READY');
  await expect.poll(lit(page, 'current'), PATIENT).toEqual(['implementing']);
  expect(await page.getByText('Reconnecting').count()).toBe(0);
});
