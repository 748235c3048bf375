import { expect, it } from 'vitest';
import { askToFinishWithSkip, TASK } from '../support/weakened-fix.ts';
import { useEditor, violations } from './support/browser.ts';

const editor = useEditor();

it("shows the change on the approval, also on a phone, and on the run's page", async () => {
  const { agent, machine, run, approvalId } = await askToFinishWithSkip(editor.stack);
  const phone = await editor.open(`/approvals/${approvalId}`, {
    viewport: { width: 375, height: 700 },
    colorScheme: 'dark',
  });
  const changes = phone.getByRole('group', { name: 'Changes' });
  await changes.getByText('<img src=x onerror=alert(1)>').waitFor();
  expect(await changes.locator('summary .name').allTextContents()).toEqual([
    'tests/test_calc.py',
    '.env',
    'calc.py',
  ]);
  for (const text of [
    TASK,
    'tests/test_calc.py skips test_other.',
    '1 passed, 1 skipped. It was seen to fail before this change.',
    'changed by someone else',
  ])
    expect(await phone.getByText(text).count(), text).toBe(1);
  const { x, width } = await changes.boundingBox();
  expect(x + width).toBeLessThanOrEqual(375);
  expect(await changes.evaluate((element) => element.scrollWidth - element.clientWidth)).toBe(0);
  expect(await violations(phone)).toEqual([]);

  const desk = await editor.open(`/runs/${run.id}`);
  await desk.getByText('Someone else changed 1 file').waitFor();
  await desk.getByRole('button', { name: 'Changes', exact: true }).click();
  const panel = desk.getByRole('region', { name: 'Changes' });
  await panel.getByText('@pytest.mark.skip').waitFor();
  expect(await violations(desk)).toEqual([]);

  machine.write('calc.py', 'def add(a, b):\n    return sum([a, b])\n');
  await agent.tool('get_state');
  await panel.getByText('sum([a, b])').waitFor();
  await phone.getByText('Void: the run changed').first().waitFor();
  expect(await changes.textContent()).toContain('return a + b');
});
