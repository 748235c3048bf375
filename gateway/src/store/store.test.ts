import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startGateway } from '../gateway.ts';
import { newId, numberedId } from '../ids.ts';
import { auditTable } from '../people/audit.ts';
import { entryTable, runTable } from '../runs/tables.ts';
import { createAgent } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { single } from '../testing/workflows.ts';
import { Store, StoreConflict, Table } from './index.ts';

const team = sharedGateway({ logLevel: 'silent' });

async function secondGateway(url = team.pocketbase.url) {
  const gateway = await startGateway({
    pocketbase: { ...team.pocketbase, url },
    host: '127.0.0.1',
    port: 0,
    logLevel: 'silent',
  });
  onTestFinished(() => gateway.close());
  return gateway;
}

describe('the store', () => {
  it('has no collection that the public can read, write or sign in to', async () => {
    const collections = await new Store(team.pocketbase).connection.asSuperuser((client) =>
      client.collections.getFullList(),
    );
    const ours = collections.filter(({ system }) => !system);
    expect(ours.map(({ name }) => name)).toContain('users');
    for (const { name, listRule, viewRule, createRule, updateRule, deleteRule, authRule = null } of ours) {
      expect([listRule, viewRule, createRule, updateRule, deleteRule, authRule], name).toEqual(
        Array(6).fill(null),
      );
    }
  });

  it('shares batches between commits, and fails only the one at fault', async () => {
    const store = new Store(team.pocketbase);
    const send = vi.spyOn(store.connection, 'write');
    const docs = Array.from({ length: 20 }, () => ({ id: newId() }));
    const lost = { id: newId() };
    const commits = docs
      .map((doc) => [auditTable.create(doc)])
      .toSpliced(9, 0, [auditTable.create(lost), auditTable.create(docs[0])]);
    const results = await Promise.allSettled(commits.map((writes) => store.commit(...writes)));
    expect(
      results.flatMap(({ reason }, index) => (reason ? [[index, reason instanceof StoreConflict]] : [])),
    ).toEqual([[9, true]]);
    expect(send).toHaveBeenCalledTimes(3);
    expect(await store.all(auditTable, [['id', '>=', docs[0].id]])).toEqual(docs);
  });

  const entryOf = (run, seq, text = '') => ({ id: numberedId(run, seq), run, seq, text });

  it('stores log entries as they are, and finds the one that conflicts', async () => {
    const store = new Store(team.pocketbase);
    const run = newId();
    const entries = [1, 2, 3, 4, 5, 6].map((seq) => entryOf(run, seq, `"计划\\ \0 \ud800 😀 ${seq}`));
    const commitAll = (docs) => Promise.allSettled(docs.map((doc) => store.commit(entryTable.create(doc))));
    await commitAll(entries.slice(0, 3));
    const results = await commitAll([entries[3], entries[4], entryOf(run, 2, 'twin'), entries[5]]);
    expect(results.map(({ reason }) => reason instanceof StoreConflict)).toEqual([false, false, true, false]);
    expect(
      await store.all(entryTable, [
        ['run', '=', run],
        ['seq', '>', 0],
      ]),
    ).toEqual(entries);
  });

  it('rewrites a run with its columns, and stores no entry for a run that is gone', async () => {
    const store = new Store(team.pocketbase);
    const { id } = await team.running(single());
    const record = {
      ...(await store.get(runTable, id)),
      task: '计划 "x"',
      finished_at: '2026-01-01T00:00:00Z',
    };
    const send = vi.spyOn(store.connection, 'writeSteps');
    await store.commit(entryTable.create(entryOf(id, 50)), runTable.update(record));
    expect(send.mock.calls.map(([path]) => path)).toEqual(['/api/statewright/steps?runs=1']);
    expect(send).toHaveResolved();
    expect(
      await store.find(runTable, {
        where: [
          ['finished', '=', Date.UTC(2026, 0, 1)],
          ['search', '~', '计划'],
        ],
      }),
    ).toEqual([record]);

    const gone = newId();
    const commit = store.commit(
      entryTable.create(entryOf(gone, 2)),
      runTable.update({ ...record, id: gone }),
    );
    await expect(commit).rejects.toBeInstanceOf(StoreConflict);
    expect(await store.all(entryTable, [['run', '=', gone]])).toEqual([]);
  });

  it.each([undefined, '', 'a guess'])('takes no steps with the password %j', async (password) => {
    const headers = password === undefined ? {} : { 'x-statewright-password': password };
    const request = { method: 'POST', headers, body: '{"entries": []}' };
    expect((await fetch(`${team.pocketbase.url}/api/statewright/steps?runs=0`, request)).status).toBe(401);
  });

  it('reads a log in pages of bounded size', async () => {
    const store = new Store(team.pocketbase);
    const run = newId();
    const entries = Array.from({ length: 1010 }, (_, index) =>
      entryOf(run, index + 1, index < 8 ? 'x'.repeat(300_000) : ''),
    );
    await Promise.all(entries.map((entry) => store.commit(entryTable.create(entry))));
    const pages = [];
    for await (const page of store.readLog(entryTable, [['run', '=', run]]))
      pages.push(page.map(({ seq }) => seq));
    expect(pages.map(({ length }) => length)).toEqual([4, 4, 992, 10]);
    expect(pages.flat()).toEqual(entries.map(({ seq }) => seq));
  });

  it('writes on a connection that waits for the disk', async () => {
    const store = new Store(team.pocketbase);
    await store.commit(auditTable.create({ id: newId() }));
    const query = "INSERT INTO health (id, doc) SELECT 'level', synchronous FROM pragma_synchronous";
    await store.connection.send('/api/sql', { method: 'POST', body: { query } });
    const FULL = 2;
    expect(await store.get(new Table('health'), 'level')).toBe(FULL);
  });

  it("signs in again when the superuser's token is no longer good", async () => {
    const store = new Store(team.pocketbase);
    const doc = { id: newId() };
    store.connection.client.authStore.save('an.expired.token');
    await store.commit(auditTable.create(doc));
    store.connection.client.authStore.save('an.expired.token');
    expect(await store.get(auditTable, doc.id)).toEqual(doc);
  });
});

describe('a run', () => {
  it('allows nothing while the store is down, and goes on afterwards', async () => {
    const { agent } = await team.running(single());
    await agent.edit('a.py');
    await team.withoutStore(async () => {
      await expect(agent.edit('a.py')).rejects.toMatchObject({ status: 503, code: 'store_unavailable' });
      expect((await team.http('GET', '/health')).status).toBe(503);
    });
    expect(await agent.edit('a.py')).toMatchObject({ verdict: 'allow', run: { iteration: 2 } });
  });

  it('is never forked by a second gateway', async () => {
    const { agent, id } = await team.running(single());
    const twin = createAgent((await secondGateway()).url, agent.key, undefined, agent.session);
    await agent.edit('a.py');
    await twin.edit('b.py');
    await expect(agent.edit('c.py')).rejects.toMatchObject({ code: 'store_conflict' });
    expect((await agent.edit('c.py')).run.iteration).toBe(3);
    expect((await team.log(id)).map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5, 6, 7]);
  });

  it('is read again when the reply to its write is lost', async () => {
    let loseReply = false;
    const relay = createServer((incoming, outgoing) => {
      const { method, headers, url } = incoming;
      incoming.pipe(
        request(team.pocketbase.url + url, { method, headers }, (answer) => {
          if (loseReply && /^\/api\/(batch|statewright\/steps)/.test(url)) outgoing.destroy();
          else answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
        }),
      );
    }).listen(0, '127.0.0.1');
    await once(relay, 'listening');
    onTestFinished(() => relay.close().closeAllConnections());

    const agent = createAgent(
      (await secondGateway(`http://127.0.0.1:${relay.address().port}`)).url,
      await team.makeKey(),
    );
    await agent.load('bugfix');
    const move = () => agent.mcp('transition', { event: 'READY', from: 'planning' });
    loseReply = true;
    expect((await move()).code).toBe('store_unavailable');
    loseReply = false;
    expect((await move()).code).toBe('from');
    expect(await agent.mcp('get_state')).toMatchObject({ state: 'implementing', transition_count: 1 });
  });
});
