// What a stored verdict adds to a tool call in the real Claude Code and Codex, against the same run with no hook.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { installPinned } from '../support/install-pinned.js';
import { makeBench, openHost } from '../hosts/support/bench.ts';
import { DRIVERS } from '../hosts/support/drivers.ts';
import { BUGGY, makeMachine } from '../hosts/support/machine.ts';
import { atMost, ms, race } from './measure.ts';
import { openSession, warmUp, WORKFLOW as WARM_UP } from './session.ts';

const READS = 100;
const EDITS = 30;
/** With the rounds that only warm up. */
const withWarmUp = (rounds) => Math.round(rounds * 1.1);
const FILES = Object.fromEntries(
  Array.from({ length: 2 * withWarmUp(READS) }, (_, index) => [`file-${index + 1}.js`, BUGGY]),
);
const WORKFLOW = {
  id: 'bench',
  initial: 'work',
  states: { work: { allowed_tools: ['Read', 'Write'], on: { DONE: 'done' } }, done: { type: 'final' } },
};

/** Variables such as NODE_EXTRA_CA_CERTS would slow its start and flatter the ratio. */
const startNode = () => spawnSync(process.execPath, ['-e', '0'], { env: {} });

function measureBridgeMegabytes({ home }) {
  const processes = execFileSync('ps', ['-eo', 'rss=,args='], { encoding: 'utf8' }).split('\n');
  const ours = processes.filter(
    (line) => line.includes(home) && /statewright-(bridge|hook\.cjs mcp)/.test(line),
  );
  return `${Math.round(ours.reduce((sum, line) => sum + parseInt(line), 0) / 1024)} MB`;
}

async function measureHost(driver) {
  const bench = await makeBench(driver, { ...FILES, '.statewright/config.json': { default: 'bench' } });
  const plain = await makeMachine(FILES);
  driver.prepare(plain, bench.model.url);
  try {
    await bench.stack.publish('bench', WARM_UP);
    const key = await bench.stack.makeKey();
    let opened = 0;
    await warmUp(() => openSession(bench.stack.url, key, `warm-up-${opened++}`));
    await bench.stack.publish('bench', WORKFLOW);
    const sessions = [
      [await bench.open(), bench.tools],
      [await openHost(driver, plain, bench.model), driver.tools(plain)],
    ];
    const memory = measureBridgeMegabytes(bench.machine);
    async function measureAdded(rounds, buildCall) {
      let calls = 0;
      // Each host follows a start of Node. Of two hosts with no hook, the one that followed the other was 1 ms quicker.
      const [hooked, node, unhooked] = await race(
        rounds,
        sessions.flatMap(([agent, tools]) => [() => agent.call(buildCall(tools, ++calls)), startNode]),
      );
      // A call has two hooks, one before it and one after.
      return { added: (hooked - unhooked) / 2, node };
    }
    const read = await measureAdded(READS, (tools, count) => tools.read(`file-${count}.js`));
    // From the third time on, the model is also told that it has read this file before.
    const reread = await measureAdded(READS, (tools) => tools.read('calc.js'));
    const edit = await measureAdded(EDITS, (tools, count) => tools.write(`new-${count}.js`, 'x\n'));
    assert.equal((await bench.run()).calls, withWarmUp(2 * READS + EDITS));
    const toRow = (kind, { added, node }) => ({
      what: `${driver.name}, each hook of ${kind}`,
      ours: ms(added),
      peer: ms(node),
      figure: `${(added / node).toFixed(2)}×`,
    });
    return [
      {
        what: `${driver.name}, each hook: time against node -e 0`,
        ours: ms(read.added),
        peer: ms(read.node),
        ...atMost(0.3, read.added / read.node),
      },
      toRow('a read with a reminder', reread),
      toRow("an edit, with git's work", edit),
      { what: `${driver.name}: memory of the idle bridge`, ours: memory },
    ];
  } finally {
    await Promise.all([plain.remove(), bench.stop()]);
  }
}

export async function hosts() {
  installPinned('hosts');
  return [...(await measureHost(DRIVERS.claudeCode)), ...(await measureHost(DRIVERS.codex))];
}
