import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, it, onTestFinished, vi } from 'vitest';
import { startSeparateProcesses, waitUntilHealthy } from '../support/separate-processes.ts';
import { expectWhole, isShort, LOOP, SEED, startAgent } from './agent.ts';

const ROUNDS = Number(process.env.FAULTS_KILLS ?? (isShort ? 8 : 100));
const round = fc.record({
  victim: fc.constantFrom('gateway', 'store'),
  after: fc.noBias(fc.integer({ min: 0, max: 100 })),
});

it(
  `loses and repeats nothing over ${ROUNDS} rounds of kill -9 under load`,
  { timeout: 300_000 + ROUNDS * 15_000 },
  async () => {
    const stack = await startSeparateProcesses();
    onTestFinished(() => stack.stop());
    await stack.publish('loop', LOOP);
    const agents = await Promise.all(Array.from({ length: 8 }, () => startAgent(stack)));
    const probe = await startAgent(stack);
    const count = (kind) => agents.reduce((sum, { told }) => sum + told[kind].length, 0);

    let running = true;
    const load = agents.map(async (agent) => {
      while (running) await agent.work().catch(() => sleep(25));
    });

    try {
      for (const { victim, after } of fc.sample(fc.noBias(round), { seed: SEED, numRuns: ROUNDS })) {
        const before = count('approvals');
        await vi.waitUntil(() => count('approvals') > before, { timeout: 60_000 });
        await sleep(after);
        if (victim === 'gateway') {
          await stack.killGateway();
          await stack.startGateway();
        } else {
          await probe.read();
          await stack.killStore();
          await expect(probe.read()).rejects.toThrow(/503.*store/);
          await stack.startStore();
          await waitUntilHealthy(stack.url);
        }
      }
    } finally {
      running = false;
      await Promise.all(load);
    }

    for (const agent of [...agents, probe]) await expectWhole(stack, agent);
    console.log(
      `Acknowledged and found: ${['calls', 'moves', 'approvals'].map((kind) => `${count(kind)} ${kind}`).join(', ')}.`,
    );
  },
);
