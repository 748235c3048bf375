import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, it, onTestFinished } from 'vitest';
import { makeKeyOnPage, setUp, useEditor } from './support/browser.ts';
import { button, drawEdge, edge, enter, field, selectState, state, stored } from './support/canvas.ts';

const editor = useEditor();

async function connect(key) {
  const client = new Client({ name: 'journey', version: '1' });
  const requestInit = { headers: { authorization: `Bearer ${key}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', editor.stack.url), { requestInit }));
  onTestFinished(() => client.close());
  return async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name: `statewright_${name}`, arguments: args });
    return isError ? { refused: content[0].text } : JSON.parse(content[0].text);
  };
}

it("takes a new user from setting up to approving an MCP client's run of a workflow that they drew", async () => {
  const page = await setUp(editor);
  const key = await makeKeyOnPage(page);

  await page.getByRole('link', { name: 'Workflows', exact: true }).first().click();
  await button(page, 'New workflow').first().click();
  await field(page, 'Name').fill('ship it');
  await button(page, 'Create').click();

  await button(page, 'Add state').click();
  await enter(field(page, 'State name'), 'review');
  await button(page, 'Pick allowed tools').click();
  await page.getByRole('checkbox', { name: /^Bash/ }).check();
  await button(page, 'Done').click();

  await edge(page, 'DONE from working to done').click();
  await field(page, 'Go to').selectOption('review');

  await drawEdge(page, 'review', 'done');
  await enter(field(page, 'Event name'), 'SHIP');
  await field(page, 'Guard').selectOption('A condition');
  await field(page, 'Field').fill('coverage');
  await field(page, 'Test').selectOption('is at least');
  await field(page, 'Value').fill('80');
  await field(page, 'Needs approval').check();
  await field(page, 'Message to the reviewer').fill('Ship this change?');
  await edge(page, 'SHIP from review to done coverage ≥ 80 approval').waitFor();

  await selectState(page, 'working');
  await enter(field(page, 'State name'), 'coding');

  await button(page, 'Publish').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByText('SHIP → done').waitFor();
  await button(dialog, 'Publish').click();
  await page.getByText('Published', { exact: true }).waitFor();
  expect((await stored(editor, 'ship it')).definition).toMatchObject({
    initial: 'coding',
    states: {
      coding: { on: { DONE: 'review' } },
      review: {
        allowed_tools: ['Read', 'Bash'],
        on: {
          SHIP: {
            target: 'done',
            guard: { field: 'coverage', op: 'gte', value: 80 },
            requires_approval: true,
          },
        },
      },
    },
  });

  const call = await connect(key);
  const { run_id } = await call('load_workflow', { name: 'ship it' });
  await button(page, 'More').click();
  await page.locator('[popover]').getByRole('link', { name: 'Runs' }).click();
  await page.locator(`a[href="/runs/${run_id}"]`).first().click();
  const lit = (name, status) =>
    state(page, name)
      .and(page.locator(`[data-status=${status}]`))
      .waitFor();
  await lit('coding', 'current');

  await call('transition', { event: 'DONE' });
  await lit('review', 'current');
  expect(await call('transition', { event: 'SHIP', data: { coverage: 79 } })).toHaveProperty('refused');
  expect(await call('transition', { event: 'SHIP', data: { coverage: 91 } })).toMatchObject({
    status: 'pending_approval',
  });
  await lit('review', 'waiting');

  await page.getByText('Ship this change?').first().waitFor();
  await button(page, 'Approve').click();
  await lit('done', 'current');
  expect(await editor.stack.api('GET', `/api/runs/${run_id}`)).toMatchObject({
    state: 'done',
    status: 'completed',
  });
});
