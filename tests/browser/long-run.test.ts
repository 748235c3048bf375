import { expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { useEditor } from './support/browser.ts';
import { gated } from './support/workflows.ts';

const editor = useEditor();

it(
  'draws only what is in sight of a run of 10,000 events, and can go to any of them',
  { timeout: 600_000 },
  async () => {
    await editor.stack.publish('long', gated());
    const agent = await startAgent(editor.stack);
    const id = await agent.load('long');
    // A call and its result are two events.
    for (let file = 1; file <= 5000; file++) await agent.read(`file-${file}.ts`);

    const page = await editor.open(`/runs/${id}`);
    const timeline = page.getByRole('list', { name: 'Timeline' });
    await timeline.getByText('file-5000.ts').waitFor();
    expect(await timeline.getByRole('listitem').count()).toBeLessThan(50);

    await agent.read('one-more.ts');
    await timeline.getByText('one-more.ts').waitFor();

    await page.getByLabel('Replay').fill('5000');
    await timeline.getByText('file-2500.ts').waitFor();
    expect(await timeline.getByRole('listitem').count()).toBeLessThan(50);
    await page.getByRole('button', { name: 'State', exact: true }).click();
    await page.getByRole('region', { name: 'State' }).getByText('2500', { exact: true }).waitFor();
  },
);
