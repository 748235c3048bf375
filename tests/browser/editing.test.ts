import { TEMPLATES } from '@statewright/engine/internal';
import { expect, it } from 'vitest';
import { crowded, everything } from '../../editor/src/canvas/testing/definitions.ts';
import { PATIENT, useEditor, violations } from './support/browser.ts';
import {
  button,
  dotOf,
  drag,
  edge,
  enter,
  field,
  openWorkflow,
  replaceJson,
  save,
  section,
  selectState,
  state,
  stateButton,
  stored,
  textOf,
} from './support/canvas.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();
const text = (value) => JSON.stringify(value);

async function openEverySection(page) {
  const closed = page.getByRole('complementary').getByRole('button', { expanded: false });
  while ((await closed.count()) > 0) await closed.first().click();
}

it.each([
  ['every construct', everything()],
  ['a template', TEMPLATES.bugfix],
  [
    'nulls and odd names',
    JSON.parse(
      '{"z":1,"initial":"__proto__","meta":null,"states":{"__proto__":{"model":null,"on":{"a \\"b\\"":{"target":"计划"}}},"计划":{"type":"final"}}}',
    ),
  ],
])(
  'changes nothing by opening and saving %s, and only _position by moving a state',
  async (name, definition) => {
    const page = await openWorkflow(editor, name, definition);
    const before = await stored(editor, name);
    await openEverySection(page);
    for (const each of await page.locator('.graph [aria-pressed]').all()) await each.press('Enter');
    await button(page, 'JSON').click();
    await field(page, 'Workflow JSON').waitFor();
    await save(page);
    expect(await stored(editor, name)).toEqual(before);

    await button(page, 'Show everything').click();
    await drag(page, state(page, definition.initial), ({ x, y }) => ({ x: x - 90, y: y + 30 }));
    await page.getByText('Unsaved changes').waitFor();
    await save(page);
    const after = await stored(editor, name);
    expect(after).toMatchObject({ version: before.version + 1, hash: before.hash });
    expect(Object.keys(after.definition.states[definition.initial]._position)).toEqual(['x', 'y']);
    delete after.definition.states[definition.initial]._position;
    expect(text(after.definition)).toBe(text(definition));
  },
);

it('can be drawn, renamed, moved, deleted and undone with the keyboard alone', async () => {
  const page = await openWorkflow(editor, 'keyboard', gated());
  const { keyboard } = page;
  await button(page, 'Add state').press('Enter');
  await keyboard.type('triage\n');
  await field(page, 'Connect to').press('p');
  await button(page, 'Add event').press('Enter');
  await keyboard.type('GO\n');
  await stateButton(page, 'triage').press('Shift+ArrowLeft');
  await stateButton(page, 'shipping').press('Enter');
  await keyboard.press('Delete');
  await state(page, 'shipping').waitFor({ state: 'detached' });
  await keyboard.press('ControlOrMeta+z');
  await keyboard.press('ControlOrMeta+s');
  await page.getByText('Draft 2').waitFor();
  expect((await stored(editor, 'keyboard')).definition.states).toEqual({
    ...gated().states,
    triage: { allowed_tools: ['Read'], on: { GO: 'planning' }, _position: expect.any(Object) },
  });
});

it('adds a state where the canvas is double-clicked, or where a line is let go', async () => {
  const page = await openWorkflow(editor, 'pointer', gated());
  await page.locator('.graph').dblclick({ position: { x: 120, y: 500 } });
  await enter(field(page, 'State name'), 'clicked');
  await drag(page, dotOf(page, 'planning'), ({ x, y }) => ({ x: x + 300, y }));
  await enter(field(page, 'State name'), 'dropped');
  await save(page);
  const { states } = (await stored(editor, 'pointer')).definition;
  expect(states.planning.on).toEqual({ READY: 'implementing', NEXT: 'dropped' });
  expect(states.clicked._position.x).toBeLessThan(states.dropped._position.x);
});

it('keeps a name that is still being typed when something else is clicked, and refuses one that is taken', async () => {
  const page = await openWorkflow(editor, 'names', gated());
  await selectState(page, 'planning');
  await enter(field(page, 'State name'), 'testing');
  await page.getByText('That name is taken.').waitFor();
  await field(page, 'State name').fill('thinking');
  await selectState(page, 'testing');
  await enter(field(page, 'Allowed tools'), 'WebFetch');
  await field(page, 'Allowed tools').fill('Grep');
  await edge(page, 'READY from thinking to implementing').click();
  await save(page);
  expect((await stored(editor, 'names')).definition).toMatchObject({
    initial: 'thinking',
    states: { testing: { allowed_tools: ['Read', 'Bash', 'WebFetch', 'Grep'] } },
  });
});

it('opens the field behind a line that has no event, and deletes that field and not its state', async () => {
  const page = await openWorkflow(editor, 'routes', everything());
  await edge(page, 'always from confirm to done').click();
  const routes = page.getByRole('group', { name: 'Routes without an event' });
  const { y } = await routes.boundingBox();
  expect(y).toBeLessThan(page.viewportSize().height / 2);
  await field(routes, 'Go to').last().selectOption('build');
  await edge(page, 'always from confirm to build').waitFor();

  await edge(page, 'any other event from plan').click();
  await page.keyboard.press('Delete');
  await save(page);
  const { plan } = (await stored(editor, 'routes')).definition.states;
  expect(plan).toEqual({ ...everything().states.plan, safe_next: undefined });
});

it('keeps the JSON and the canvas in step, and holds on to text that does not parse', async () => {
  const page = await openWorkflow(editor, 'json', gated());
  await replaceJson(
    page,
    '// pasted\n{"definition": {"initial": "a", "states": {"a": {"on": {"GO": "b"}}, "b": {"type": "final"},}}}',
  );
  await edge(page, 'GO from a to b').waitFor();
  await button(page, 'Undo').click();
  await textOf(field(page, 'Workflow JSON')).toContain('"planning"');

  await replaceJson(page, '{"initial": half typed');
  await page.getByText(/^Line 1:/).waitFor();
  await page.reload();
  await button(page, 'Mend it').click();
  await textOf(field(page, 'Workflow JSON')).toBe('{"initial": half typed');
  expect(await state(page, 'planning').count()).toBe(1);
});

it('shows a finding on its edge and at its field as soon as it is made', async () => {
  const page = await openWorkflow(editor, 'findings', gated());
  await section(page, 'Guards');
  await button(page, 'Remove guard tests_passed').click();
  const label = edge(page, 'PASS from testing');
  await label.getByRole('img', { name: /tests_passed/ }).waitFor();
  await label.click();
  await page.getByRole('complementary').locator('p', { hasText: 'tests_passed' }).waitFor();
  await button(page, 'Publish').click();
  await page.getByText('It cannot be published with 1 error').waitFor();
});

it.each([
  { id: 'nothing else' },
  {
    initial: 3,
    states: [],
    guards: 'x',
    meta: [],
    assertions: {},
    checks: { a: null },
    interrupts: { b: 1 },
  },
  {
    initial: 'a',
    states: {
      a: {
        on: { X: [null, { fork: 1 }, { invoke: {} }], Y: null, Z: { target: 'gone', guard: { all: 3 } } },
        allowed_tools: 'Read',
        always: 1,
        output: [],
        ask: 2,
      },
      b: null,
      '': 4,
    },
  },
])('opens a draft of a bad shape and lists its errors: %j', async (definition) => {
  const page = await openWorkflow(editor, 'broken', definition);
  await openEverySection(page);
  for (const each of await page.locator('.graph [aria-pressed]').all()) {
    await each.press('Enter');
    await openEverySection(page);
  }
  for (const tab of ['Simulate', 'What if', 'JSON']) await button(page, tab).click();
  await textOf(page.getByRole('region', { name: 'Findings' })).toMatch(/\d+ error/);
  await button(page, 'Add state').click();
  await state(page, 'new_state').waitFor();
  expect(await page.getByText('Unsaved changes').count()).toBe(1);
});

it('warns of a state that needs passing tests and cannot edit', async () => {
  const stuck = gated();
  delete stuck.states.testing.on.FAIL_TEST;
  const page = await openWorkflow(editor, 'stuck', stuck);
  await state(page, 'testing').getByRole('img', { name: 'the agent cannot edit there' }).waitFor();
});

it('offers every state of a large workflow once a list of them is reached for', async () => {
  const page = await openWorkflow(editor, 'listed', crowded(40));
  await selectState(page, 'step_0');
  await field(page, 'Connect to').focus();
  await field(page, 'Connect to').selectOption('step_30');
  await button(page, 'Add event').click();
  await field(page, 'Go to').focus();
  expect(await field(page, 'Go to').locator(':checked').innerText()).toBe('step_30');
  await field(page, 'Go to').selectOption('step_31');
  await edge(page, 'from step_0 to step_31').waitFor();
});

it('shows markup in names, commands and messages as text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const page = await openWorkflow(editor, markup, {
    initial: markup,
    states: {
      [markup]: {
        allowed_commands: [markup],
        on: { [markup]: { target: 'end', requires_approval: true, approval_message: markup } },
      },
      end: { type: 'final' },
    },
  });
  await textOf(state(page, markup)).toContain(markup);
  await selectState(page, markup);
  await button(page, 'Simulate').click();
  await button(page.getByRole('group', { name: 'Events' }), markup).click();
  await button(page, 'Approve').waitFor();
  await button(page, 'Publish').click();
  await textOf(page.getByRole('dialog')).toContain(markup);
  expect(await page.locator('img[src=x]').count()).toBe(0);
});

it('redraws nothing else of 100 states while one of them is typed in', async () => {
  const page = await openWorkflow(editor, 'crowded', crowded(100));
  await expect.poll(() => page.locator('[data-state]').count(), PATIENT).toBe(100);
  await field(page, 'Go to a state').selectOption('step_60');
  await selectState(page, 'step_60');
  await page.evaluate(() => {
    window.redrawn = 0;
    const watcher = new MutationObserver((changes) => (window.redrawn += changes.length));
    watcher.observe(document.querySelector('.svelte-flow__viewport'), {
      subtree: true,
      childList: true,
      attributes: true,
    });
  });
  await field(page, 'Instructions').pressSequentially('Read the issue first.');
  await save(page);
  expect(await page.evaluate(() => window.redrawn)).toBe(0);
  expect((await stored(editor, 'crowded')).definition.states.step_60.instructions).toBe(
    'Read the issue first.',
  );
});

it.each(['light', 'dark'])(
  'has no serious accessibility violation in any pane or dialog (%s)',
  async (colorScheme) => {
    const name = `axe ${colorScheme}`;
    await editor.stack.publish(name, gated());
    const page = await openWorkflow(editor, name, everything(), { colorScheme });
    const found = [];
    const check = async () => found.push(...(await violations(page)));
    const closeDialog = () => button(page, 'Close').click();

    await openEverySection(page);
    await page.getByRole('region', { name: 'Findings' }).getByRole('button').click();
    await check();
    await stateButton(page, 'confirm').press('Enter');
    await openEverySection(page);
    await check();
    await button(page, 'Pick allowed tools').click();
    await check();
    await closeDialog();
    await edge(page, 'SHIP from review to confirm').press('Enter');
    await check();
    await button(page, 'Versions').click();
    await field(page, 'Changed lines').waitFor();
    await check();
    await closeDialog();
    await replaceJson(page, text({ ...gated(), initial: 'implementing' }));
    await check();
    await button(page, 'Simulate').click();
    await enter(field(page, 'Command'), 'rm -rf src');
    await check();
    await button(page, 'Publish').click();
    await field(page, 'Capability surface').waitFor();
    await check();
    expect(found).toEqual([]);
  },
);
