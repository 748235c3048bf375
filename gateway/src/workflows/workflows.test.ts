import { randomUUID } from 'node:crypto';
import { TEMPLATES } from '@statewright/engine/internal';
import { describe, expect, it, vi } from 'vitest';
import { ADMIN } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { END, invoking, single } from '../testing/workflows.ts';
import { publishTemplates } from './editing.ts';

const team = sharedGateway();

const save = (name, body, version?) =>
  team.admin.request('PUT /api/workflows/:name', {
    params: { name },
    body,
    headers: version === undefined ? {} : { 'if-match': `${version}` },
  });
const read = (name, version?) =>
  team.admin.request('GET /api/workflows/:name', { params: { name }, query: { version } });
const publish = (name, hash) =>
  team.admin.request('POST /api/workflows/:name/publish', { params: { name }, body: { hash } });

describe('templates', () => {
  it('are all published at first start', async () => {
    const published = (await team.admin.all('GET /api/workflows')).filter(
      (one) => one.published && !one.unpublished_changes,
    );
    expect(published.map(({ name }) => name).sort()).toEqual(Object.keys(TEMPLATES).sort());
  });

  it('stay a draft when they have errors, and the log says why', async () => {
    const { services } = team.gateway;
    const warn = vi.spyOn(services.log, 'warn');
    await publishTemplates(services, { unsound: { ...single(), initial: 'nowhere' } });
    expect((await read('unsound')).published).toBeNull();
    expect(warn).toHaveBeenCalledWith(expect.stringMatching(/"unsound" is saved as a draft.*"nowhere"/));
  });

  describe('on an upgrade', () => {
    const [older, newer] = [single({ max_iterations: 5 }), single({ max_iterations: 9 })];
    const install = (name, template) => publishTemplates(team.gateway.services, { [name]: template });

    it('replace one that nobody edited, once, while a run under way keeps its rules', async () => {
      await install('unedited', older);
      const agent = await team.agent();
      await agent.load('unedited');
      const moved = { ...older.states[older.initial], _position: { x: 1, y: 2 } };
      await save('unedited', { ...older, states: { ...older.states, [older.initial]: moved } });
      await install('unedited', newer);
      await install('unedited', newer);
      expect(await read('unedited', 'published')).toMatchObject({
        version: 3,
        definition: newer,
        unpublished_changes: false,
      });
      expect((await agent.mcp('get_state')).max_iterations).toBe(5);
      await install('unedited', older);
      expect((await read('unedited', 'published')).version).toBe(4);
    });

    it.each([
      ['has an edited draft', async (name) => save(name, single({ max_iterations: 7 }))],
      ['was published with an edit', async (name) => (await team.publish(single(), name), save(name, older))],
    ])('leave one that %s', async (_, edit) => {
      const name = randomUUID();
      await install(name, older);
      await edit(name);
      const before = await read(name);
      await install(name, newer);
      expect(await read(name)).toEqual(before);
    });

    it("leave the team's own workflow of the same name", async () => {
      await team.publish(older, 'ours');
      await install('ours', newer);
      expect((await read('ours')).definition).toEqual(older);
    });

    it('offer the difference for one that was edited', async () => {
      expect((await read('release')).template_update).toBeUndefined();
      await install('release', older);
      await team.publish(newer, 'release');
      await team.restart();
      expect(await read('release')).toMatchObject({
        definition: newer,
        template_update: { before: older, after: TEMPLATES.release },
      });
    });
  });

  it("never overwrite a team's changes at a later start", async () => {
    await team.publish(single(), 'tdd');
    await team.admin.request('PATCH /api/workflows/:name', {
      params: { name: 'research' },
      body: { archived: true },
    });
    await team.restart();
    expect((await read('tdd', 'published')).definition).toEqual(single());
    expect(
      (await team.admin.all('GET /api/workflows', { query: { archived: 'true' } })).map(({ name }) => name),
    ).toEqual(['research']);
    expect((await (await team.agent()).load('research')).code).toBe('archived');
  });
});

describe('saving', () => {
  it('gives back every key, in its order', async () => {
    const text =
      '{"states":{"z":{"on":{"GO":"a"},"x-mine":null},"a":{"type":"final"}},"__proto__":{"k":"\\u0000\\ud800"},"initial":"z"}';
    await team.http('PUT', '/api/workflows/kept', ADMIN, `\uFEFF${text}`);
    await team.restart();
    expect(JSON.stringify((await read('kept')).definition)).toBe(text);
  });

  it('takes a file as people save it', async () => {
    const { hash } = await save('clean', single());
    const yaml =
      'initial: work\r\nstates:\r\n  work: {on: {DONE: end}}\r\n  end: {type: final}\r\nmeta: {}\r\n';
    for (const text of [yaml, `// Mine\n{"definition": ${JSON.stringify(single())},}`]) {
      expect((await team.http('PUT', '/api/workflows/saved', ADMIN, text)).body.hash).toBe(hash);
    }
  });

  it('tells the second of two people, and keeps the first', async () => {
    const name = randomUUID();
    await save(name, single(), 0);
    const saves = await Promise.allSettled(
      ['one', 'two'].map((instructions) => save(name, single({ instructions }), 1)),
    );
    expect(saves.map(({ reason }) => reason?.status).sort()).toEqual([412, undefined]);
    expect((await read(name)).version).toBe(2);
    await expect(save(name, single(), 0)).rejects.toMatchObject({
      code: 'version_conflict',
      details: { version: 2 },
    });
  });

  it('leaves the hash as it was when only the layout changes', async () => {
    const name = await team.publish(single());
    await save(name, single({ _position: { x: 1, y: 2 } }));
    expect(await read(name)).toMatchObject({ version: 2, unpublished_changes: false });
  });

  it('restores an earlier version as a new one', async () => {
    const name = await team.publish(single());
    await save(name, single({ instructions: 'New' }));
    await team.admin.request('POST /api/workflows/:name/restore', { params: { name }, body: { version: 1 } });
    expect((await read(name)).definition).toEqual(single());
    const versions = await team.admin.all('GET /api/workflows/:name/versions', {
      params: { name },
      query: { limit: 2 },
    });
    expect(versions.map(({ version, published }) => [version, published])).toEqual([
      [3, false],
      [2, false],
      [1, true],
    ]);
  });

  it.each([
    { states: 7 },
    { states: { a: null }, meta: 'x' },
    { states: { a: { on: { GO: null } } }, meta: { description: {} } },
  ])('keeps %j as a draft with errors, and still lists it', async (definition) => {
    const name = randomUUID();
    const { hash } = await save(name, definition);
    await expect(publish(name, hash)).rejects.toMatchObject({ status: 422 });
    expect(
      (await team.admin.all('GET /api/workflows')).find((one) => one.name === name).errors,
    ).toBeGreaterThan(0);
    expect((await (await team.agent()).mcp('list_workflows')).workflows).not.toContain(name);
  });
});

describe('publishing', () => {
  it('takes only the hash that was reviewed', async () => {
    const name = randomUUID();
    const { hash } = await save(name, single({ allowed_tools: ['Read'] }));
    await save(name, single());
    await expect(publish(name, hash)).rejects.toMatchObject({ status: 409, code: 'hash_changed' });
  });

  it('leaves a run on the version that it started with', async () => {
    const { agent, name } = await team.running(single({ allowed_tools: ['Read'] }));
    await team.publish(single(), name);
    await team.restart();
    expect((await agent.edit('a.py')).verdict).toBe('deny');
  });

  it('keeps a parent on its old child, and marks it for review', async () => {
    const child = await team.publish(single({ allowed_tools: ['Read'] }));
    const parent = await team.publish(invoking(child));
    const signed = (await read(parent)).hash;
    await team.publish(single(), child);
    const now = await read(parent);
    expect(now).toMatchObject({ needs_review: [child], unpublished_changes: true });
    await expect(publish(parent, signed)).rejects.toMatchObject({ status: 409 });

    const agent = await team.agent();
    await agent.load(parent);
    expect((await agent.send('GO')).allowed_tools).toEqual(['Read']);
    expect((await publish(parent, now.hash)).needs_review).toEqual([]);
  });

  it('refuses a child that is not published, and a cycle', async () => {
    await save('only-a-draft', single());
    await expect(team.publish(invoking('only-a-draft'))).rejects.toMatchObject({
      status: 422,
      message: expect.stringContaining('only-a-draft'),
    });
    const child = await team.publish(single());
    const parent = await team.publish(invoking(child));
    await expect(team.publish(invoking(parent), child)).rejects.toMatchObject({
      status: 422,
      message: expect.stringContaining('circle'),
    });
  });

  it('refuses two versions of one grandchild', async () => {
    const shared = await team.publish(single({ allowed_tools: [] }));
    const left = await team.publish(invoking(shared));
    await team.publish(single(), shared);
    const right = await team.publish(invoking(shared));
    const on = { LEFT: { invoke: left, on_complete: 'end' }, RIGHT: { invoke: right, on_complete: 'end' } };
    await expect(team.publish({ initial: 'a', states: { a: { on }, end: END } })).rejects.toThrow(
      'Two different versions',
    );
  });
});

describe('statistics', () => {
  it('show which rules refuse most, and where runs stall', async () => {
    const { agent, name } = await team.running(single({ allowed_tools: ['Read'] }));
    await agent.edit('a.py');
    await agent.edit('b.py');
    await agent.send('NOPE');
    await agent.mcp('deactivate');
    await agent.load(name);
    await agent.send('DONE');
    expect(await team.admin.request('GET /api/workflows/:name/stats', { params: { name } })).toMatchObject({
      runs: 2,
      refusals: [
        { state: 'work', rule: 'allowed_tools', count: 2 },
        { rule: 'event', count: 1 },
      ],
      states: [
        { state: 'work', visits: 2, left: 1, stalled: 1 },
        { state: 'end', visits: 1, left: 0, stalled: 0 },
      ],
    });
  });
});

it('takes If-Match: * to mean that the workflow must exist', async () => {
  await expect(save('starred', single(), '*')).rejects.toMatchObject({ status: 412 });
  await save('starred', single());
  expect(await save('starred', single(), '*')).toMatchObject({ version: 2 });
});

describe('a workflow that extends another', () => {
  const extending = (base, changes = {}) => ({ extends: base, states: { [single().initial]: changes } });
  const rulesOf = async (name) => {
    const agent = await team.agent();
    await agent.load(name);
    return agent.mcp('get_state');
  };

  it('is stored as written, and runs, is listed and is signed as the whole workflow', async () => {
    await team.publish(single({ blocked_commands: ['git push'] }), 'base');
    const written = extending('base', { blocked_commands: { add: ['rm'] } });
    await team.publish(written, 'stricter');
    const whole = await save('written-out', single({ blocked_commands: ['git push', 'rm'] }));
    expect(await read('stricter')).toMatchObject({
      definition: written,
      base: single(),
      hash: whole.hash,
      states: 2,
      findings: [],
    });
    expect((await rulesOf('stricter')).blocked_commands).toEqual(['git push', 'rm']);
  });

  it('keeps the base that was signed, through a chain and an invocation, until it is published again', async () => {
    await team.publish(single({ max_iterations: 5 }), 'root');
    await team.publish(extending('root'), 'middle');
    await team.publish(extending('middle'), 'leaf');
    await team.publish(invoking('leaf'), 'caller');
    const reviewed = await save('unsigned', extending('root'));
    await team.publish(single({ max_iterations: 9 }), 'root');
    await team.restart();

    expect((await rulesOf('leaf')).max_iterations).toBe(5);
    expect((await read('caller', 'published')).children).toEqual({ leaf: single({ max_iterations: 5 }) });
    await expect(publish('unsigned', reviewed.hash)).rejects.toMatchObject({ code: 'hash_changed' });
    for (const [name, base] of [
      ['middle', 'root'],
      ['leaf', 'middle'],
    ]) {
      const { hash, needs_review } = await read(name);
      expect(needs_review).toEqual([base]);
      await publish(name, hash);
    }
    expect((await rulesOf('leaf')).max_iterations).toBe(9);
  });

  it('cannot be published with a base that is unpublished, or that leads back to it', async () => {
    await save('only-a-draft', single());
    await team.publish(single(), 'first');
    await team.publish(extending('first'), 'second');
    for (const [name, base, code] of [
      ['orphan', 'only-a-draft', 'missing_base'],
      ['first', 'first', 'extends_cycle'],
      ['first', 'second', 'extends_cycle'],
    ]) {
      const { hash, findings } = await save(name, extending(base));
      expect(findings).toMatchObject([{ code }]);
      await expect(publish(name, hash)).rejects.toMatchObject({ code: 'invalid_workflow' });
    }
  });
});
