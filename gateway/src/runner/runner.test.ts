import { afterEach, describe, expect, it, vi } from 'vitest';
import { ROOT, tool } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { END, gated, single } from '../testing/workflows.ts';

const team = sharedGateway();
afterEach(() => vi.useRealTimers());

const facts = { root: ROOT, cwd: ROOT, temp: [] };
const base64 = (text) => Buffer.from(text).toString('base64');
const startRun = (body) => team.admin.request('POST /api/runs', { body });
const person = (action, id, body?) =>
  team.admin.request(`POST /api/runs/:id/${action}`, { params: { id }, body });

function runnerWith(key, offer = {}) {
  const api = team.as(key);
  return {
    api,
    take: async (wait_seconds = 20) =>
      (await api.request('POST /api/runner/jobs/take', { body: { name: 'box', wait_seconds, ...offer } }))
        .job,
    post: (what, id, body) => api.request(`POST /api/runner/runs/:id/${what}`, { params: { id }, body }),
    job: (what, id, body?) => api.request(`POST /api/runner/jobs/:id/${what}`, { params: { id }, body }),
  };
}

const asking = {
  initial: 'read',
  inputs: { sheet: { type: 'file', required: true } },
  states: {
    read: { allowed_tools: ['Read'], on: { DONE: 'confirm' } },
    confirm: { ask: { question: 'Go on?', into: 'reply' }, always: [{ target: 'end' }] },
    end: END,
  },
};

describe('a run from the editor', () => {
  it('goes from its input file, through a question and a restart, to its result', async () => {
    const workflow = await team.publish(asking);
    const runner = runnerWith(await team.makeKey('runner'), { models: ['small'] });
    const taking = runner.take();
    const { id } = await startRun({
      workflow,
      inputs: { sheet: 'a.txt' },
      files: [{ name: 'a.txt', content: base64('2 + 2') }],
    });
    const job = await taking;
    expect(job).toMatchObject({ kind: 'run', run_id: id, definition: asking });
    expect(await team.admin.all('GET /api/runners')).toMatchObject([{ name: 'box', models: ['small'] }]);
    expect(
      await (
        await runner.api.request('GET /api/runner/runs/:id/files/:file', {
          params: { id, file: job.files[0].id },
        })
      ).text(),
    ).toBe('2 + 2');

    expect(
      (
        await runner.post('inputs', id, {
          type: 'call',
          id: '1',
          call: { tool: 'Bash', input: { command: 'rm a.txt' } },
          facts,
        })
      ).outcome.verdict,
    ).toBe('deny');
    await runner.post('events', id, {
      events: [
        { event: 'llm_response', state: 'read', model: 'small', prompt_tokens: 70, completion_tokens: 7 },
      ],
    });
    await runner.post('inputs', id, { type: 'transition', event: 'DONE' });
    expect(await team.run(id)).toMatchObject({
      waiting_for: 'answer',
      snapshot: { question: { text: 'Go on?' } },
    });

    await team.restart();
    await runner.job('heartbeat', job.job_id);
    const waiting = runner.api.request('GET /api/runner/runs/:id', {
      params: { id },
      query: { wait_seconds: 30 },
    });
    await person('answer', id, { answer: 'yes' });
    expect((await waiting).run.status).toBe('completed');
    await expect(person('answer', id, { answer: 'no' })).rejects.toMatchObject({ status: 409 });

    await runner.post('files', id, { name: 'out/answer.txt', content: base64('5') });
    const file = await runner.post('files', id, { name: 'out/answer.txt', content: base64('4') });
    await runner.job('finish', job.job_id, { success: true, summary: 'Done' });
    expect(await team.run(id)).toMatchObject({ context: { reply: 'yes' }, files: [{ kind: 'input' }, file] });
    expect(
      await (
        await team.admin.request('GET /api/runs/:id/files/:file', { params: { id, file: file.id } })
      ).text(),
    ).toBe('4');
    const report = await team.admin.request('GET /api/runs/:id/report', { params: { id } });
    expect(JSON.stringify(report)).toMatch(/"prompt_?[tT]okens":70/);
  });

  it('goes to one of two runners, is paused when that one falls silent, and can be resumed', async () => {
    const runners = [runnerWith(await team.makeKey('runner')), runnerWith(await team.makeKey('runner'))];
    const { id, waiting_for } = await startRun({ workflow: await team.publish(single()) });
    expect(waiting_for).toBe('runner');
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true });
    const jobs = await Promise.all(runners.map((runner) => runner.take(0)));
    expect(jobs.filter(Boolean)).toHaveLength(1);
    const [silent, other] = jobs[0] ? runners : runners.toReversed();
    await team.gateway.services.store.idle();
    vi.advanceTimersByTime(31_000);
    vi.useRealTimers();

    expect(await team.run(id)).toMatchObject({ status: 'paused', reason: 'The runner stopped answering.' });
    await expect(silent.job('heartbeat', jobs.find(Boolean).job_id)).rejects.toMatchObject({ status: 404 });
    await person('resume', id);
    const job = await other.take();
    await expect(silent.post('inputs', id, { type: 'transition', event: 'DONE' })).rejects.toMatchObject({
      status: 404,
    });
    await person('stop', id, {});
    await expect(other.job('heartbeat', job.job_id)).rejects.toMatchObject({ status: 404 });
  });

  it('keeps its pending approval when its runner leaves, and is offered again once that is decided', async () => {
    const runner = runnerWith(await team.makeKey('runner'));
    const { id } = await startRun({ workflow: await team.publish(gated()) });
    const { job_id } = await runner.take();
    const { approval } = await runner.post('inputs', id, { type: 'transition', event: 'SHIP' });
    await runner.job('finish', job_id, { success: false, summary: 'Shutting down' });
    expect(await runner.take(0)).toBeNull();
    await team.decide(approval.approval_id, 'rejected');
    expect((await runner.take()).run_id).toBe(id);
  });

  it('is refused a file outside its folder, a file that is missing, and a real model on a draft', async () => {
    const workflow = await team.publish(asking);
    for (const name of ['../a', '/etc/a', 'a/../../b', 'C:\\a']) {
      await expect(
        startRun({ workflow, inputs: { sheet: name }, files: [{ name, content: '' }] }),
      ).rejects.toThrow('inside the working folder');
    }
    await expect(startRun({ workflow, inputs: { sheet: 'a.txt' } })).rejects.toThrow('not among');
    await expect(startRun({ workflow })).rejects.toMatchObject({ status: 422 });
    await team.admin.request('PUT /api/workflows/:name', { params: { name: 'sketch' }, body: single() });
    await expect(startRun({ workflow: 'sketch', model: 'small' })).rejects.toMatchObject({
      code: 'unpublished',
    });
    const tried = await startRun({ workflow: 'sketch', model: 'echo' });
    expect(tried).toMatchObject({ draft: true, model: 'echo' });
    await person('stop', tried.id, {});
  });
});

describe('run_agent', () => {
  it('says how to start a runner when none waits in this project', async () => {
    const { agent } = await team.running(single());
    await runnerWith(agent.key, { project: '/elsewhere' }).take(0);
    expect((await agent.mcp('run_agent', { task: 'Fix it' })).error).toContain(
      `\`sw-agent serve\` in ${ROOT}`,
    );
  });

  it("hands the state to the key's own runner, and sums up what it did", async () => {
    const { agent, id } = await team.running(single({ allowed_tools: ['Read'] }));
    const runner = runnerWith(agent.key, { project: ROOT });
    await runner.take(0);
    const [taking, handing] = [runner.take(), agent.mcp('run_agent', { task: 'Fix it', model: 'small' })];
    const job = await taking;
    expect(job).toMatchObject({ kind: 'handoff', run_id: id, task: 'Fix it', model: 'small' });
    expect((await tool(runner.api, 'get_state', { _session: job.stamp })).run_id).toBe(id);
    await runner.post('inputs', id, {
      type: 'call',
      id: '1',
      call: { tool: 'Bash', input: { command: 'git push' } },
      facts,
    });
    await expect(runner.post('inputs', id, { type: 'suspend', reason: 'Tired' })).rejects.toMatchObject({
      status: 403,
    });
    await runner.post('inputs', id, { type: 'transition', event: 'DONE' });
    await runner.job('finish', job.job_id, { success: true, summary: 'Read one file.' });
    expect(await handing).toMatchObject({
      status: 'completed',
      summary: 'Read one file.',
      calls: 1,
      refusals: 1,
      state: 'end',
    });
  });
});

describe('a run that sw-agent starts', () => {
  const attach = (api, body) => api.request('POST /api/runner/runs', { body: { project: ROOT, ...body } });

  it('is taken up again after its runner died', async () => {
    const runner = runnerWith(await team.makeKey());
    const { run_id } = await attach(runner.api, { workflow: 'bugfix', task: 'Fix it' });
    await runner.post('inputs', run_id, { type: 'transition', event: 'READY' });
    expect(await attach(runner.api, { workflow: 'bugfix', resume: true })).toMatchObject({
      run_id,
      run: { frame: { state: 'implementing' } },
    });
    expect(await team.run(run_id)).toMatchObject({ host: 'sw-agent', enforcement: 'hard', task: 'Fix it' });
  });

  it('keeps a pinned key to the start of its own workflow', async () => {
    const api = team.as(await team.makeKey('agent', { workflow: 'bugfix' }));
    await expect(attach(api, { workflow: 'tdd' })).rejects.toMatchObject({ status: 403 });
    await expect(attach(api, { workflow: 'bugfix', state: 'testing' })).rejects.toMatchObject({
      status: 403,
    });
    expect((await attach(api, { workflow: 'bugfix' })).run.locked).toBe(true);
  });
});
