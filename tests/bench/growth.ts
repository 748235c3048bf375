// What many runs and many sessions do to the stack. Each of these takes minutes.
import assert from 'node:assert/strict';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { atMost, median, ms, race, timed } from './measure.ts';
import { inParallel, warmUp, withStack } from './session.ts';

export const history = (progress) =>
  withStack((full) =>
    withStack(async (empty) => {
      await inParallel(10_000, 64, async (index) => {
        progress(`storing run ${index} of 10,000`);
        await full.open();
      });
      const long = await full.open();
      for (let seq = 1; seq < 100_000; seq += 2) {
        progress(`storing event ${seq} of 100,000`);
        await long.verdict();
        await long.result();
      }
      assert.ok((await full.stack.api('GET', `/api/runs/${long.runId}`)).seq >= 100_000);

      await warmUp(empty.open);
      const fresh = await empty.open();
      const [ours, , peer] = await race(500, [long.verdict, long.result, fresh.verdict, fresh.result]);
      return [
        {
          what: 'A verdict in a full store: time against an empty one',
          ours: ms(ours),
          peer: ms(peer),
          ...atMost(1.2, ours / peer),
        },
      ];
    }),
  );

const SOAK_SECONDS = 600;

const megabytes = async (pid) =>
  Number(/VmRSS:\s+(\d+)/.exec(await readFile(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

export const memory = (progress) =>
  withStack(async ({ stack, open }) => {
    const sessions = [];
    await inParallel(1000, 32, async () => sessions.push(await open()));
    const data = join(stack.home, 'data');
    const stored = async () => (await stat(join(data, 'pb_data', 'data.db'))).size;
    const before = await stored();

    // Each session makes a call and reports its result every five seconds, which no real agent keeps up.
    const samples = [];
    for (const began = Date.now(); Date.now() - began < SOAK_SECONDS * 1000;) {
      progress(`soaking, ${Math.round((Date.now() - began) / 1000)} of ${SOAK_SECONDS} s`);
      const took = await timed(() =>
        inParallel(sessions.length, 32, (index) => sessions[index].verdict().then(sessions[index].result)),
      );
      samples.push(await megabytes(stack.pid()));
      await sleep(5000 - took);
    }
    const fifth = Math.floor(samples.length / 5);
    const [early, late, peak] = [
      median(samples.slice(fifth, 2 * fifth)),
      median(samples.slice(-fifth)),
      Math.max(...samples),
    ];
    const store = await megabytes(Number(await readFile(join(data, 'pocketbase.pid'), 'utf8')));
    const perCall = ((await stored()) - before) / (samples.length * sessions.length);
    const size = (value) => `${Math.round(value)} MB`;
    return [
      {
        what: 'Gateway memory, 1,000 sessions: the peak',
        ours: size(peak),
        figure: size(peak),
        target: '≤ 250 MB',
        holds: peak <= 250,
      },
      {
        what: 'Gateway memory: last fifth against second fifth',
        ours: size(late),
        peer: size(early),
        ...atMost(1.1, late / early),
      },
      { what: "PocketBase's memory at the end", ours: size(store) },
      { what: 'What a call and its result add to the store', ours: `${(perCall / 1000).toFixed(1)} kB` },
    ];
  });
