import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { runCli } from '../support/stack.ts';
import { startAgent } from './support/agent.ts';
import { PATIENT, useEditor, violations } from './support/browser.ts';
import {
  button,
  edge,
  enter,
  field,
  openWorkflow,
  section,
  selectState,
  state,
  stored,
  textOf,
} from './support/canvas.ts';
import { gated, workToGate } from './support/workflows.ts';

const editor = useEditor();

it("gives the engine's verdicts with their reasons, and exports them as a test that the command line passes", async () => {
  const page = await openWorkflow(editor, 'tried', gated());
  const newest = field(page, 'Verdicts, newest first').getByRole('listitem').first();
  await button(page, 'Simulate').click();
  await enter(field(page, 'Command'), 'rm -rf src');
  await textOf(newest).toMatch(/^Denied[^]*READY/);

  await button(page, 'READY').click();
  await field(page, 'Tool').selectOption('Edit');
  await field(page, 'Lines').fill('21');
  await enter(field(page, 'File'), 'src/a.ts');
  await textOf(newest).toMatch(/^Denied[^]*20/);

  await edge(page, 'DONE from implementing to testing').click();
  expect(await page.locator('.sendable .title').allInnerTexts()).toEqual(['PASS', 'FAIL_TEST']);
  await button(page, 'PASS').click();
  await textOf(newest).toMatch(/^Refused[^]*tests/);
  await button(page, 'Pass it').click();
  await button(page, 'PASS').click();
  expect(await state(page, 'testing').getAttribute('data-status')).toBe('waiting');
  await button(page, 'Approve').click();
  expect(await state(page, 'shipping').getAttribute('data-status')).toBe('current');
  expect(await page.locator('[data-taken]').count()).toBe(3);

  const [download] = await Promise.all([
    page.waitForEvent('download'),
    button(page, 'Export as a test').click(),
  ]);
  const input = await readFile(await download.path(), 'utf8');
  const file = join(editor.stack.dataDir, 'tried.json');
  await writeFile(file, JSON.stringify(gated()));
  const { stdout } = await runCli(['simulate', file, '--json'], { input });
  const verdicts = (lines, key) =>
    lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)[key]);
  expect(verdicts(stdout, 'verdict')).toEqual(verdicts(input, 'expect'));
  expect(verdicts(input, 'expect')).toHaveLength(8);
});

it('asks for the inputs before it starts, and does not call that a failure', async () => {
  const page = await openWorkflow(editor, 'inputs', { ...gated(), inputs: { ticket: { type: 'string' } } });
  const panel = page.getByRole('complementary');
  await button(page, 'Simulate').click();
  await textOf(panel).toContain('not started');
  await button(panel, 'Start').click();
  await textOf(panel).toMatch(/planning\s+active/);
});

it('lists the calls of a recorded run that an unsaved edit would refuse, and where it would go another way', async () => {
  await editor.stack.publish('recorded', gated());
  const agent = await startAgent(editor.stack);
  await agent.load('recorded');
  await workToGate(agent);
  const page = await openWorkflow(editor, 'recorded');
  const panel = page.getByRole('complementary');
  await button(page, 'What if').click();
  await textOf(panel).toContain('None of 5 calls would get another verdict');

  await button(page, 'Inspect').click();
  await selectState(page, 'implementing');
  await section(page, 'Files');
  await enter(field(page, 'Blocked paths'), '**/*.test.ts');
  await edge(page, 'PASS from testing').click();
  await field(page, 'Needs approval').uncheck();
  await button(page, 'What if').click();
  await textOf(panel).toMatch(
    /1 of 5 calls[^]*another way[^]*PASS\s+Waiting\s+Moved to shipping[^]*total\.test\.ts.*\s+Allowed\s+Denied/,
  );
  expect(await violations(page)).toEqual([]);
});

it('folds the calls that one rule would refuse in one state', async () => {
  await editor.stack.publish('repeated', gated());
  const agent = await startAgent(editor.stack);
  await agent.load('repeated');
  for (const file of ['a.ts', 'b.ts', 'c.ts']) await agent.read(file);
  await agent.send('READY');
  await agent.read('d.ts');
  await agent.edit('e.ts');
  const draft = gated();
  draft.states.planning.allowed_tools = [];
  Object.assign(draft.states.implementing, { disallowed_tools: ['Read'], max_edit_lines: 1 });

  const page = await openWorkflow(editor, 'repeated', draft);
  const panel = page.getByRole('complementary');
  await button(page, 'What if').click();
  await textOf(panel).toContain('5 of 5 calls');
  const files = async () => (await panel.locator('.mono').allInnerTexts()).join().match(/\w(?=\.ts)/g);
  expect(await files()).toEqual(['a', 'd', 'e']);
  await panel.getByText('2 more by the same rule').click();
  expect(await files()).toEqual(['a', 'b', 'c', 'd', 'e']);
});

it('draws the path that breaks an assertion, until the gate is back', async () => {
  const assertions = [{ state: 'shipping', only_after: { approval: 'PASS' } }];
  const page = await openWorkflow(editor, 'proved', { ...gated(), assertions });
  await selectState(page, 'implementing');
  await field(page, 'Connect to').selectOption('shipping');
  await button(page, 'Add event').click();
  await page.getByRole('button', { name: /1 error/ }).click();
  await page.getByText('Show the path').click();
  const drawn = () => page.locator('[data-taken][data-tone=danger]').allInnerTexts();
  await expect
    .poll(async () => (await drawn()).map((label) => label.split('\n')[0]).sort(), PATIENT)
    .toEqual(['NEXT', 'READY']);
  await button(page, 'Undo').click();
  await expect.poll(drawn, PATIENT).toEqual([]);
});

it('saves the draft and opens its Start page to try it with the echo model', async () => {
  const page = await openWorkflow(editor, 'echoed', gated());
  await field(page, 'Description').fill('Changed just now');
  await button(page, 'More').click();
  await button(page, 'Try with the echo model').click();
  await page.waitForURL('**/start/echoed?model=echo');
  expect((await stored(editor, 'echoed')).description).toBe('Changed just now');
});

it("simulates a weakened test, a test summary, someone else's edit and the end of a turn", async () => {
  const page = await openWorkflow(editor, 'watched', { extends: 'bugfix' });
  const newest = field(page, 'Verdicts, newest first').getByRole('listitem').first();
  await button(page, 'Simulate').click();
  await button(page, 'READY').click();
  await field(page, 'Tool').selectOption('Edit');
  await page.getByText('What it does to files and tests').click();
  await field(page, 'Effect on existing tests').selectOption('skipped');
  await enter(field(page, 'File'), 'test_calc.py');
  await button(page, 'The agent ends its turn').click();
  await textOf(newest).toMatch(/^Refused[^]*not finished/);

  await button(page, 'DONE').click();
  await field(page, 'Tool').selectOption('Bash');
  await field(page, 'Tests passed').fill('4');
  await field(page, 'Tests skipped').fill('1');
  await enter(field(page, 'Command'), 'pytest');
  await button(page, 'PASS').click();
  await textOf(newest).toMatch(/^Waiting[^]*test_calc.py skips a test/);
  expect(await violations(page)).toEqual([]);
  await enter(field(page, 'File that someone else changes'), 'calc.py');
  await textOf(newest).toContain('the request is void');
});
