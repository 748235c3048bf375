import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { crowded } from '../../editor/src/canvas/testing/definitions.ts';
import { startAgent } from '../browser/support/agent.ts';
import { launch, makeUser } from '../browser/support/browser.ts';
import { button, centreOf, dotOf, field, state, stateButton } from '../browser/support/canvas.ts';
import { startStack } from '../support/stack.ts';
import { median } from './measure.ts';
import { inParallel } from './session.ts';

const FRAME = { limit: 16.7, steps: 60 };
const ANSWER = { limit: 50, steps: 20 };

/** Measures the processor time of the page's main thread, from an input until the frame that follows it has been painted. */
async function meter(page) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
  async function busyMs() {
    await page.evaluate(() => new Promise((painted) => requestAnimationFrame(() => setTimeout(painted))));
    const { metrics } = await devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  }

  /** `prepare` comes before each step, and is not counted. */
  return async function measure(what, { limit, steps }, input, prepare = undefined) {
    const times = [];
    let before = await busyMs();
    for (let step = 0; step < steps; step++) {
      if (prepare) {
        await prepare(step);
        before = await busyMs();
      }
      await input(step);
      const after = await busyMs();
      times.push(after - before);
      before = after;
    }
    const [usual, slowest] = [median(times), Math.max(...times)];
    return {
      what: `${what} (slowest ${slowest.toFixed(0)} ms)`,
      ours: `${usual.toFixed(1)} ms`,
      peer: '',
      figure: '',
      target: `≤ ${limit} ms`,
      holds: usual <= limit,
    };
  };
}

/** Goes out and back, so that what is moved stays in sight. */
const swing = (step) => Math.abs(((step + 20) % 40) - 20) + 1;

/** Holds the button down on a point, and moves the pointer a little at each frame. */
async function dragging(page, measure, what, { x, y }) {
  await page.mouse.move(x, y);
  await page.mouse.down();
  return measure(what, FRAME, (step) => page.mouse.move(x - 10 * swing(step), y + 4 * swing(step)));
}

async function* editing(page) {
  const { keyboard, mouse } = page;
  const measure = await meter(page);
  const pause = () => sleep(250);
  const place = (name) => centreOf(state(page, name));

  /** `name` is a state that must have moved on the screen by the end. */
  async function moving(name, work) {
    const before = await place(name);
    const row = await work();
    await mouse.up();
    assert.notDeepEqual(await place(name), before, row.what);
    return row;
  }
  async function pan(what) {
    const { x, y, width } = await state(page, 'step_50').boundingBox();
    const row = await moving('step_0', () => dragging(page, measure, what, { x: x + 1.7 * width, y }));
    assert(await button(page, 'Undo').isDisabled(), 'A state was dragged instead of the canvas');
    return row;
  }

  await page.goto('/workflows/crowded');
  await button(page, 'Show everything').click();
  yield pan('Pan, all 100 states in sight');
  yield measure('Zoom, from there', FRAME, (step) => mouse.wheel(0, step % 30 < 15 ? -100 : 100));

  await page.reload();
  await field(page, 'Go to a state').selectOption('step_50');
  yield pan('Pan, at reading size');
  yield dragging(page, measure, 'Draw a line', await centreOf(dotOf(page, 'step_50')));
  await mouse.up();
  await button(page, 'Undo').click();
  await field(page, 'Go to a state').selectOption('step_50');

  const pair = [await place('step_50'), await place('step_51')];
  yield measure('Select a state', ANSWER, (step) =>
    mouse.click(pair[1 - (step % 2)].x, pair[1 - (step % 2)].y),
  );
  yield moving('step_50', () => dragging(page, measure, 'Drag a state', pair[0]));
  yield measure(
    'Drop it',
    ANSWER,
    () => mouse.up(),
    async (step) => {
      const { x, y } = await place('step_50');
      await mouse.move(x, y);
      await mouse.down();
      await mouse.move(x + (step % 2 ? 90 : -90), y, { steps: 4 });
    },
  );
  yield measure('Undo that', ANSWER, () => keyboard.press('Control+z'));
  await stateButton(page, 'step_50').focus();
  yield moving('step_50', () =>
    measure('Move it with an arrow key', ANSWER, () => keyboard.press('ArrowLeft')),
  );

  await field(page, 'Instructions').click();
  yield measure('Type in the inspector', ANSWER, () => keyboard.press('a'));
  yield measure('Validate, once the typing stops', ANSWER, pause, () => keyboard.press('b'));
  await button(page, 'JSON').click();
  await field(page, 'Workflow JSON').getByText('aab').click();
  yield measure('Type in the JSON pane', ANSWER, () => keyboard.press('c'));
  await button(page, 'Inspect').click();
  assert.match(await field(page, 'Instructions').inputValue(), /cc/);

  yield measure(
    'Delete or restore a state',
    ANSWER,
    (step) => keyboard.press(step % 2 ? 'Control+z' : 'Delete'),
    (step) =>
      step % 2
        ? state(page, 'step_51').waitFor({ state: 'detached' })
        : stateButton(page, 'step_51').press('Enter'),
  );
}

async function* watching(page, runId) {
  const measure = await meter(page);
  const timeline = page.getByRole('list', { name: 'Timeline' });
  await page.goto(`/runs/${runId}`);
  await timeline.getByText('last.ts').hover();
  await sleep(2000); // The page replays the log in the background.
  yield measure('Scroll 10,000 events', FRAME, () => page.mouse.wheel(0, -300));
  assert.equal(await timeline.getByText('last.ts').count(), 0);

  const { x, y, width, height } = await page.getByLabel('Replay').boundingBox();
  await page.mouse.move(x + width - 5, y + height / 2);
  await page.mouse.down();
  yield measure('Scrub through them, over 100 states', FRAME, (step) =>
    page.mouse.move(x + width * (1 - (step + 1) / FRAME.steps), y + height / 2),
  );
  await page.mouse.up();
  assert.equal(await page.locator('[data-status=current]').getAttribute('data-state'), 'step_0');
}

/** A run that goes down the whole workflow. A call and its result are two events. */
async function longRun(stack) {
  const agent = await startAgent(stack);
  const id = await agent.load('crowded');
  for (let move = 0; move < 97; move++) {
    await inParallel(52, 13, (file) => agent.read(`file-${move}-${file}.ts`));
    await agent.send('NEXT');
  }
  await agent.read('last.ts');
  return id;
}

export async function editor(progress) {
  const [stack, browser] = await Promise.all([startStack(), launch()]);
  try {
    await stack.publish('crowded', crowded(100));
    progress('Recording a run of 10,000 events');
    const runId = await longRun(stack);
    const { token } = await makeUser(stack);
    const page = await browser.newPage({ baseURL: stack.url, viewport: { width: 1440, height: 900 } });
    await page.addInitScript((token) => (localStorage['statewright.token'] = token), token);
    const rows = [];
    for (const scene of [editing(page), watching(page, runId)]) {
      for await (const row of scene) {
        progress(row.what);
        rows.push(row);
      }
    }
    return rows;
  } finally {
    await Promise.all([browser.close(), stack.stop()]);
  }
}
