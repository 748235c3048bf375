import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { useEditor } from './support/browser.ts';
import { openWorkflow, save, selectState } from './support/canvas.ts';
import { button, fromMenu } from './support/controls.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();
const stored = (name) => editor.stack.api('GET', `/api/workflows/${encodeURIComponent(name)}`);

async function choose(texts) {
  const files = Object.entries(texts).map(([name, text]) => ({
    name,
    mimeType: 'text/plain',
    buffer: Buffer.from(text),
  }));
  const page = await editor.open('/workflows');
  await button(page, 'Import').click();
  await page.getByLabel('Files').setInputFiles(files);
  return page;
}

it('makes a draft from a template, and never over an existing workflow', async () => {
  await editor.stack.publish('my-tdd', gated());
  const page = await editor.open('/workflows');
  await button(page, 'New workflow').click();
  await page.getByRole('radio', { name: /^tdd/ }).check();
  await button(page, 'Create').click();
  await page.getByText('There is a workflow named “my-tdd” already').waitFor();
  await page.getByLabel('Name', { exact: true }).fill('our tdd');
  await button(page, 'Create').click();
  await page.waitForURL('/workflows/our%20tdd');

  expect(await stored('our tdd')).toMatchObject({ published: null, errors: 0 });
  expect(await stored('my-tdd')).toMatchObject({ version: 1, definition: gated() });
});

it('imports a file as a draft and exports it unchanged', async () => {
  const json = '{"id":"计划","x-owner":{"__proto__":1},"initial":"a","states":{"a":{"type":"final"}}}';
  const page = await choose({ 'plan.json': `\uFEFF// ours\r\n${json}\r\n` });
  await page.getByLabel('Workflow name').waitFor();
  await button(page.getByRole('dialog'), 'Import').click();
  await page.waitForURL(`/workflows/${encodeURIComponent('计划')}`);
  expect(await stored('计划')).toMatchObject({ published: null });

  await page.goto('/workflows');
  const [download] = await Promise.all([page.waitForEvent('download'), fromMenu(page, '计划', 'Export')]);
  expect(JSON.stringify(JSON.parse(await readFile(await download.path(), 'utf8')))).toBe(json);
});

it.each([
  ['a syntax error', '{\n"initial": }', 'line 2'],
  ['a repeated key', 'initial: a\ninitial: b\nstates: {}', 'line 2'],
  ['another encoding', Buffer.from('{"id": "café"}', 'latin1'), 'UTF-8'],
  ['too much text', `{"id": "${'x'.repeat(2 ** 21)}"}`, 'MiB'],
])('names the cause for a file with %s', async (_, text, cause) => {
  const page = await choose({ broken: text });
  expect(await page.getByRole('alert').first().innerText()).toContain(cause);
  expect(await page.getByLabel('Workflow name').count()).toBe(0);
});

it('offers the good files that were chosen with a bad one', async () => {
  const page = await choose({ 'package.json': '{"name": "shop"}', 'good.json': JSON.stringify(gated()) });
  await page.getByText('package.json: It holds no workflow').waitFor();
  expect(await page.getByLabel('Workflow name').inputValue()).toBe('good');
});

it('duplicates, archives and brings back', async () => {
  await editor.stack.publish('original', gated());
  const page = await editor.open('/workflows');
  await fromMenu(page, 'original', 'Duplicate');
  await button(page.getByRole('dialog'), 'Duplicate').click();
  await page.waitForURL('/workflows/original-copy');
  expect((await stored('original-copy')).definition).toEqual({ ...gated(), id: 'original-copy' });

  await page.goBack();
  await fromMenu(page, 'original', 'Archive');
  await page.getByRole('link', { name: 'original', exact: true }).waitFor({ state: 'detached' });
  await button(page, 'Archived').click();
  await fromMenu(page, 'original', 'Bring back');
  await page.getByText('Nothing is archived').waitFor();
});

it('marks a workflow for review when one that it invokes is published again', async () => {
  await editor.stack.publish('child', gated());
  await editor.stack.publish('parent', {
    initial: 'a',
    states: { a: { on: { GO: { invoke: 'child', on_complete: 'b' } } }, b: { type: 'final' } },
  });
  const page = await editor.open('/workflows?view=review');
  await page.getByText('Nothing needs review').waitFor();
  await editor.stack.publish('child', gated({ locked: false }));
  await page.getByRole('row', { name: /parent.*Needs review/ }).waitFor();
});

it('gives no median stay for a state that no run has left', async () => {
  await editor.stack.publish('measured', gated());
  const agent = await startAgent(editor.stack);
  await agent.load('measured');
  await agent.send('READY');
  const page = await editor.open('/workflows/measured/insights');
  const stay = (name) => page.getByRole('row', { name }).getByRole('cell').last().innerText();
  expect(await stay('planning')).toMatch(/^\d/);
  expect(await stay('implementing')).toBe('–');
});

it("lists an upstream's tools by their short names, and saves the full one", async () => {
  const server = createRequire(import.meta.url).resolve(
    '@modelcontextprotocol/server-filesystem/dist/index.js',
  );
  const upstream = {
    transport: 'stdio',
    command: process.execPath,
    args: [server, editor.stack.settings.HOME],
  };
  await editor.stack.api('PUT', '/api/upstreams/shop', upstream);
  const page = await openWorkflow(editor, 'proxied', gated());
  await selectState(page, 'planning');
  await button(page, 'Pick allowed tools').click();
  await page
    .getByRole('group', { name: 'Server shop' })
    .getByRole('checkbox', { name: /^move_file/ })
    .check();
  await button(page, 'Done').click();
  await save(page);
  expect((await stored('proxied')).definition.states.planning.allowed_tools).toEqual([
    'Read',
    'mcp__shop__move_file',
  ]);
});

it('goes anywhere from the keyboard', async () => {
  await editor.stack.publish('hard to find', gated());
  const page = await editor.open('/runs');
  await page.getByRole('heading', { name: 'Runs', exact: true }).waitFor();
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Page or workflow' }).pressSequentially('hard');
  await page.getByRole('listbox').getByText('hard to find').waitFor();
  await page.keyboard.press('Enter');
  await page.waitForURL('/workflows/hard%20to%20find');
});

it('points to the archive when every workflow is in it', async () => {
  for (const { name } of (await editor.stack.api('GET', '/api/workflows')).items)
    await editor.stack.api('PATCH', `/api/workflows/${encodeURIComponent(name)}`, { archived: true });
  const page = await editor.open('/workflows');
  await page.getByRole('link', { name: 'the archive' }).click();
  await page.getByRole('link', { name: 'bugfix', exact: true }).waitFor();
});
