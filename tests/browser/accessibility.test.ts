import { beforeAll, expect, it } from 'vitest';
import { startAgent } from './support/agent.ts';
import { settled, useEditor, violations } from './support/browser.ts';
import { gated, workToGate } from './support/workflows.ts';

const editor = useEditor();
const THEMES = ['light', 'dark'];
const SETTINGS = ['keys', 'users', 'upstreams', 'webhooks', 'audit', 'backups', 'account'];
let run, approval;

beforeAll(async () => {
  await editor.stack.publish('fix', gated());
  const agent = await startAgent(editor.stack);
  run = await agent.load('fix');
  approval = (await workToGate(agent)).approval_id;
});

it.each(THEMES)('has no serious violation on any page in the %s theme', async (colorScheme) => {
  const page = await editor.open('/workflows', { colorScheme });
  for (const path of [
    ...[
      '/connect',
      '/workflows',
      '/workflows/fix',
      '/workflows/fix/insights',
      '/runs',
      '/insights',
      `/runs/${run}`,
    ],
    ...['/approvals', `/approvals/${approval}`, '/start', '/start/homework', '/no-such-page'],
    ...SETTINGS.map((section) => `/settings/${section}`),
  ]) {
    await page.goto(path);
    await settled(page);
    expect.soft(await violations(page), path).toEqual([]);
  }
});

it.each(THEMES)('has none in dialogs and panels in the %s theme', async (colorScheme) => {
  const page = await editor.open('/workflows', { colorScheme });
  for (const [path, name] of [
    ['/workflows', 'New workflow'],
    ['/workflows', 'Import'],
    ['/workflows', 'More for fix'],
    ['/workflows', /^Go to/],
    [`/runs/${run}`, 'Allow once'],
    [`/runs/${run}`, /^Refused/],
    [`/runs/${run}`, /^State$/],
    [`/runs/${run}`, 'Report'],
    [`/runs/${run}`, 'Stop'],
    ['/approvals', 'Edit context'],
    ['/settings/keys', 'New key'],
    ['/settings/users', 'Invite'],
    ['/settings/account', 'Change password'],
  ]) {
    await page.goto(path);
    await page.getByRole('button', { name }).click();
    await settled(page);
    expect.soft(await violations(page), String(name)).toEqual([]);
  }
});
