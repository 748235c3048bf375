import { beforeAll, expect, it } from 'vitest';
import { makeUser, useEditor, violations } from './support/browser.ts';
import {
  button,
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
  store,
  stored,
  textOf,
} from './support/canvas.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();
let bo;
beforeAll(async () => void (bo = await makeUser(editor.stack, 'Bo', 'member')));

const openBoth = async (name) => [
  await openWorkflow(editor, name, gated()),
  await openWorkflow(editor, name, undefined, { as: bo }),
];

async function instruct(page, name, instructions) {
  await selectState(page, name);
  await field(page, 'Instructions').fill(instructions);
}

it('keeps a gate through the renames of a colleague, and asks about a true clash', async () => {
  const [ada, other] = await openBoth('renamed');
  await edge(ada, 'READY from').click();
  await field(ada, 'Needs approval').check();
  await instruct(ada, 'implementing', 'From Ada');
  await save(ada);

  await edge(other, 'READY from').click();
  await enter(field(other, 'Event name'), 'GO');
  await instruct(other, 'implementing', 'From Bo');
  await enter(field(other, 'State name'), 'building');
  await button(other, 'Save').click();
  await textOf(other.getByRole('dialog')).toMatch(
    /implementing → building, READY → GO[^]*From Bo[^]*From Ada/,
  );
  expect(await button(other, 'Combine both').isDisabled()).toBe(true);
  expect(await violations(other)).toEqual([]);
  await other.getByRole('radio', { name: "Ada's" }).check();
  await button(other, 'Combine both').click();
  await save(other);

  const { states } = (await stored(editor, 'renamed')).definition;
  expect(states.planning.on).toEqual({ GO: { target: 'building', requires_approval: true } });
  expect([states.building.instructions, states.implementing]).toEqual(['From Ada', undefined]);
});

it("keeps a renamed check's commands and both additions to a list, and brings back no deleted state", async () => {
  const [ada, other] = await openBoth('lists');
  const start = gated();
  start.checks.tests.commands.push('make test');
  start.states.planning.allowed_tools.push('WebSearch');
  await replaceJson(ada, JSON.stringify(start));
  await selectState(ada, 'shipping');
  await stateButton(ada, 'shipping').press('Delete');
  await save(ada);

  await section(other, 'Checks');
  await enter(field(other, 'Name of the check'), 'unit');
  await selectState(other, 'planning');
  await enter(field(other, 'Allowed tools'), 'WebFetch');
  // Once one state is placed by hand, adding another stores the positions of all.
  await drag(other, state(other, 'planning'), ({ x, y }) => ({ x: x + 80, y }));
  await button(other, 'Add state').click();
  await button(other, 'Save').click();
  await button(other, 'Combine both').click();
  await save(other);

  const { checks, guards, states } = (await stored(editor, 'lists')).definition;
  expect([checks, guards.tests_passed.field]).toEqual([
    { unit: { commands: ['npm test', 'make test'] } },
    'observed.unit',
  ]);
  expect(states.planning.allowed_tools.toSorted()).toEqual(['Read', 'WebFetch', 'WebSearch']);
  expect(Object.keys(states)).toEqual(['planning', 'implementing', 'testing', 'completed', 'new_state']);
});

it('asks before two people who each remove a command leave a state with no list', async () => {
  const [ada, other] = await openBoth('emptied');
  for (const [page, command] of [
    [ada, 'git commit'],
    [other, 'git push'],
  ]) {
    await selectState(page, 'shipping');
    await section(page, 'Commands');
    await button(page, `Remove ${command}`).click();
  }
  await save(ada);
  await button(other, 'Save').click();
  await other.getByRole('radio', { name: 'Yours' }).check();
  await button(other, 'Combine both').click();
  await save(other);
  expect((await stored(editor, 'emptied')).definition.states.shipping.allowed_commands).toEqual([
    'git commit',
  ]);
});

it("publishes after a colleague's save, and restores a version whole after another", async () => {
  const [ada, other] = await openBoth('behind');
  await instruct(other, 'planning', 'From Bo');
  await save(other);
  await button(ada, 'Publish').click();
  await textOf(ada.getByRole('dialog', { name: 'Publish version 2' })).toContain('Bo saved this version');
  await button(ada.getByRole('dialog'), 'Publish').click();
  await ada.getByText('Version 2 is published').waitFor();

  await instruct(ada, 'testing', 'From Ada');
  await instruct(other, 'shipping', 'More from Bo');
  await save(other);
  await button(ada, 'Versions').click();
  await ada.getByRole('button', { name: /^Version 1/ }).click();
  await button(ada, 'Restore version 1').click();
  await ada.getByText('Your changes are kept as version 4').waitFor();
  expect(await stored(editor, 'behind')).toMatchObject({ version: 5 });
  expect((await stored(editor, 'behind')).definition).toEqual(gated());
});

it('does not conflict with its own save when the reply was lost', async () => {
  const page = await openWorkflow(editor, 'lost', gated(), { outage: true });
  const other = await openWorkflow(editor, 'lost', undefined, { as: bo });
  await instruct(page, 'planning', 'First');
  await page.route('**/api/workflows/lost', async (route) => {
    if (route.request().method() === 'PUT') await route.fetch();
    await route.abort();
  });
  await button(page, 'Save').click();
  await page.getByText('The gateway cannot be reached.').waitFor();
  await other.getByText('Ada has saved version 2').waitFor();
  await instruct(page, 'planning', 'Second');
  await page.unrouteAll();
  await save(page);
  expect(await page.getByRole('dialog').count()).toBe(0);
  expect(await stored(editor, 'lost')).toMatchObject({
    version: 3,
    definition: { states: { planning: { instructions: 'Second' } } },
  });
});

it('keeps an outcome through a rename, and takes a drag that ends the typing', async () => {
  const page = await openWorkflow(editor, 'outcome', gated());
  await selectState(page, 'completed');
  const { x, y } = await state(page, 'completed').boundingBox();
  await field(page, 'State name').fill('error_fixed');
  await page.mouse.move(x + 60, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + 260, y + 20, { steps: 8 });
  await page.mouse.up();
  await save(page);
  expect((await stored(editor, 'outcome')).definition.states.error_fixed).toEqual({
    type: 'final',
    outcome: 'success',
    _position: expect.anything(),
  });
});

it('imports under a trimmed name with that id, and refuses a number that would be rounded', async () => {
  const page = await editor.open('/workflows');
  const choose = (name, text) =>
    page.getByLabel('Files').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });
  await button(page, 'Import').click();
  await choose('a.yaml', 'initial: a\nstates: {a: {type: final}}\ncontext:\n  order: 12345678901234567890\n');
  await page.getByText(/a.yaml, line 4:.*too large to keep exactly/).waitFor();
  await choose('a.json', '{"states": {}, "context": {"order": 9007199254740993}}');
  await page.getByText(/a.json, line 1:.*too large to keep exactly/).waitFor();
  await choose('b.json', JSON.stringify({ id: 'old', ...gated() }));
  await page.getByLabel('Workflow name').fill(' fresh ');
  await button(page.getByRole('dialog'), 'Import').click();
  await button(page, 'Add state').waitFor();
  expect((await stored(editor, 'fresh')).definition.id).toBe('fresh');
});

it("simulates a clicked event in its own branch, with the typed data and the child's new version", async () => {
  const child = (first) => ({
    initial: first,
    states: { [first]: { on: { OK: 'end' } }, end: { type: 'final' } },
  });
  await editor.stack.publish('helper', child('old_step'));
  const branches = {
    docs: { initial: 'write', terminal: 'written' },
    lint: { initial: 'lint', terminal: 'linted' },
  };
  await store(editor, 'forked', {
    initial: 'plan',
    states: {
      plan: { on: { SPLIT: { fork: { branches, join: 'any', on_complete: 'review' } } } },
      write: { on: { DONE: 'written' } },
      lint: { on: { DONE: 'linted' } },
      written: { type: 'final' },
      linted: { type: 'final' },
      review: { on: { HELP: { invoke: 'helper', on_complete: 'end' } } },
      end: { type: 'final' },
    },
  });
  const page = await openWorkflow(editor, 'forked');
  await button(page, 'Simulate').click();
  await edge(page, 'SPLIT from plan to write').click();
  await field(page, 'Data to send with the event').fill('{"clean": true}');
  await edge(page, 'DONE from lint').click();
  await textOf(page.getByRole('list', { name: 'Verdicts' })).toMatch(
    /DONE {"clean":true}[^]*Take the branch lint/,
  );
  expect(await state(page, 'linted').getAttribute('data-status')).toBe('visited');
  await edge(page, 'HELP from').click();
  await page.getByRole('heading', { name: 'helper / old_step' }).waitFor();
  await editor.stack.publish('helper', child('new_step'));
  await page.getByRole('heading', { name: 'helper / new_step' }).waitFor();
});
