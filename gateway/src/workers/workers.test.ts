import { toReplayLog } from '@statewright/api';
import { compile, replay } from '@statewright/engine/internal';
import { describe, expect, it } from 'vitest';
import { DUMMY_SECRETS } from '../masking/testing/dummy-secrets.ts';
import { buildLargeYaml, LONG_COMMAND } from '../testing/heavy.ts';
import { ADMIN } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { single } from '../testing/workflows.ts';

async function expectReplayed(team, definition, id) {
  const log = await team.log(id);
  const steps = replay(compile(definition), toReplayLog(log));
  expect(steps.map(({ outcome }) => outcome)).toEqual(log.map(({ outcome }) => outcome));
  expect(steps.at(-1).run).toEqual((await team.gateway.services.runs.read(id)).record.run);
}

describe('heavy work', { timeout: 300_000 }, () => {
  const team = sharedGateway({ deadlineMs: 280_000 });

  it("lets another key's verdicts through while a large draft is saved", async () => {
    const { agent } = await team.running(single());
    let saved;
    const saving = team
      .http('PUT', '/api/workflows/large', ADMIN, buildLargeYaml())
      .then((reply) => (saved = reply));
    let verdicts = 0;
    for (; !saved && verdicts < 20; verdicts++) await agent.ask('Read', { file_path: 'a.py' });
    expect(verdicts).toBe(20);
    expect((await saving).body).toMatchObject({ version: 1 });
  });

  it('names the line of a fault in a large file', async () => {
    const { body } = await team.http(
      'PUT',
      '/api/workflows/broken',
      ADMIN,
      `${'# comment\n'.repeat(999)}a: [`,
    );
    expect(body.error).toMatchObject({ code: 'bad_file', message: expect.stringContaining('line 1000') });
  });

  it('judges and masks long commands and large edits as it does short ones', async () => {
    const definition = single({ allowed_tools: ['Read', 'Bash', 'Edit'], max_edit_lines: 10 });
    const { agent, id } = await team.running(definition);
    const { secret } = DUMMY_SECRETS[0];
    const long = `echo ${secret} ${'word '.repeat(2000)}`;
    expect((await agent.bash(long)).verdict).toBe('allow');
    expect((await agent.bash(`${long}> a.py`)).verdict).toBe('deny');
    expect((await agent.edit('a.py', 'line\n'.repeat(100_000))).reason).toContain('max_edit_lines');
    expect(JSON.stringify(await team.log(id))).not.toContain(secret);
    await expectReplayed(team, definition, id);
  });

  it('ends a page of a log early when its entries are large, and reports on them all', async () => {
    const { agent, id } = await team.running(single({}, { capture_output: true }));
    for (let call = 0; call < 40; call++)
      await agent.use('Read', { file_path: 'a' }, { output: 'x '.repeat(32_000) });
    const { items, next } = await team.admin.request('GET /api/runs/:id/events', { params: { id } });
    expect([items.length < 81, next]).toEqual([true, String(items.length)]);
    expect(await team.log(id)).toHaveLength(81);
    expect((await team.admin.request('GET /api/runs/:id/report', { params: { id } })).total.tool_calls).toBe(
      40,
    );
  });
});

describe('work past its deadline', { timeout: 300_000 }, () => {
  const team = sharedGateway({ deadlineMs: 10 });

  it('is a logged refusal for a call, and the run goes on', async () => {
    const definition = single({ allowed_commands: ['a'] });
    const { agent, id } = await team.running(definition);
    expect(await agent.bash(LONG_COMMAND)).toMatchObject({
      verdict: 'deny',
      reason: expect.stringContaining('took longer than 0.01 s. Split it'),
    });
    expect((await agent.bash('a')).verdict).toBe('allow');
    await expectReplayed(team, definition, id);
  });

  it('saves nothing of a draft', async () => {
    const { status, body } = await team.http('PUT', '/api/workflows/large', ADMIN, buildLargeYaml());
    expect([status, body.error.code]).toEqual([422, 'too_heavy']);
    expect((await team.http('GET', '/api/workflows/large', ADMIN)).status).toBe(404);
  });
});
