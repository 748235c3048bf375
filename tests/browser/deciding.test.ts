import { beforeAll, expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { makeUser, PATIENT, useEditor } from './support/browser.ts';
import { centreOf, textOf } from './support/canvas.ts';
import { button } from './support/controls.ts';

const editor = useEditor();
const PHONE = { viewport: { width: 375, height: 1400 } };
let bo, key;

const gate = (target) => ({ target, requires_approval: true, approval_message: 'Go on?' });
const read = (id) => editor.stack.api('GET', `/api/approvals/${id}`);
const cardOf = (page, claim) => page.getByRole('article').filter({ hasText: claim });

async function ask(claim) {
  const agent = await startAgent(editor.stack, { key });
  const run = await agent.load('gates');
  return { agent, run, id: (await agent.send('GO', { claim })).approval_id };
}

beforeAll(async () => {
  [bo, key] = [await makeUser(editor.stack, 'Bo', 'member'), await editor.stack.makeKey()];
  await editor.stack.publish('gates', {
    initial: 'a',
    states: { a: { on: { GO: gate('b') } }, b: { on: { GO: gate('end') } }, end: { type: 'final' } },
  });
});

it('keeps a decided card in place, so that late and double taps reach no other request', async () => {
  const [first, second] = [await ask('the first'), await ask('the second')];
  const [ada, late] = [
    await editor.open('/approvals', PHONE),
    await editor.open('/approvals', { ...PHONE, as: bo }),
  ];
  await cardOf(late, 'the second').getByLabel('Note').fill('Half a no');
  const before = await cardOf(late, 'the second').boundingBox();
  const { x, y } = await centreOf(button(cardOf(ada, 'the first'), 'Approve'));

  await ada.mouse.click(x, y);
  for (const page of [ada, late]) {
    await cardOf(page, 'the first').getByText('Approved by Ada').waitFor();
    await page.mouse.click(x, y);
  }
  expect(await cardOf(late, 'the second').boundingBox()).toEqual(before);
  expect([(await read(first.id)).status, (await read(second.id)).status]).toEqual(['approved', 'pending']);

  await cardOf(late, 'the second').getByRole('link').click();
  await late.getByRole('heading', { name: 'Go on?' }).waitFor();
  await late.goBack();
  expect(await cardOf(late, 'the second').getByLabel('Note').inputValue()).toBe('Half a no');

  await button(cardOf(ada, 'the second'), 'Reject').click();
  await textOf(cardOf(late, 'the second')).toMatch(/Ada decided first, so your note was not applied/);
  expect(await cardOf(late, 'the second').getByLabel('Note').inputValue()).toBe('Half a no');
});

it.each(['Approve', 'Reject'])(
  'tells the loser of a race who won, when the winner chose %s',
  async (choice) => {
    const { id } = await ask('a race');
    const [winner, loser] = [
      await editor.open(`/approvals/${id}`),
      await editor.open(`/approvals/${id}`, { as: bo }),
    ];
    await loser.getByLabel('Note').fill('Only half');
    await button(loser, 'Edit context').click();
    await loser.getByLabel('Context after approval').fill('{"claim": "half"}');
    await loser.route('**/api/approval-callback', async (route) => {
      await button(winner, choice).click();
      await winner.getByText('by Ada').waitFor();
      await route.continue();
    });
    await button(loser, 'Approve').click();
    await textOf(loser.getByRole('article')).toContain(
      'Ada decided first, so your approval, note, and edit were not applied',
    );
    expect(await read(id)).toMatchObject({ decided_by: { name: 'Ada' }, review_note: null });
  },
);

it("lets no second request take the place of the first on a run's page", async () => {
  const { agent, run } = await ask('one of two');
  const [ada, late] = [await editor.open(`/runs/${run}`), await editor.open(`/runs/${run}`, { as: bo })];
  await button(late, 'Approve').waitFor();
  await button(ada, 'Approve').click();
  await late.getByRole('article').getByText('Approved by Ada').waitFor();
  await agent.send('GO');
  await button(late, 'Show the next request').waitFor();
  expect(await button(late, 'Approve').count()).toBe(0);
  await button(late, 'Show the next request').click();
  await button(late, 'Approve').click();
  await late.getByRole('article').getByText('Approved by Bo').waitFor();
});

it('withdraws one link on a double click', async () => {
  for (const email of ['one@example.com', 'two@example.com'])
    await editor.stack.api('POST', '/api/invitations', { email, role: 'member' });
  const [page, other] = [await editor.open('/settings/users'), await editor.open('/settings/users')];
  for (const one of [page, other])
    for (const name of ['bo@', 'two@']) await one.getByRole('row', { name }).waitFor();
  const { x, y } = await centreOf(button(page.getByRole('row', { name: 'two@' }), 'Withdraw'));
  await page.mouse.click(x, y);
  for (const one of [page, other]) await one.getByRole('row', { name: /two@.*Closed/ }).waitFor();
  await page.mouse.click(x, y, { clickCount: 2 });
  const { items } = await editor.stack.api('GET', '/api/invitations');
  expect(items.map(({ email }) => email)).toContain('one@example.com');
});

it('begins with the oldest request when more than a page are waiting', async () => {
  await ask('the oldest');
  await Promise.all(Array.from({ length: 51 }, () => ask('a later one')));
  const page = await editor.open('/approvals');
  const other = await editor.open('/approvals', { as: bo });
  for (const one of [page, other]) await textOf(one.getByRole('article').first()).toContain('the oldest');
  await button(page, 'Show more').click();
  await expect.poll(() => page.getByRole('article').count(), PATIENT).toBe(52);

  await page.getByRole('article').last().getByRole('link').scrollIntoViewIfNeeded();
  const scrollTop = () => page.getByRole('main').evaluate((main) => main.scrollTop);
  const place = await scrollTop();
  await page.getByRole('article').last().getByRole('link').click();
  await button(page, 'Timeline').waitFor();
  await page.goBack();
  await expect.poll(scrollTop, PATIENT).toBe(place);

  await button(cardOf(other, 'the oldest'), 'Approve').click();
  await textOf(page.getByRole('article').first()).toContain('Approved by Bo');
});
