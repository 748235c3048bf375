// What watching the working tree costs.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { bundle } from '../../scripts/bundle.js';
import { ROOT } from '../support/stack.ts';
import { atMost, median, ms, race, timed } from './measure.ts';
import { COMMAND, withStack } from './session.ts';

/** The client's functions, bundled as they ship. */
async function loadClient() {
  const outdir = join(ROOT, '.cache/bench');
  await bundle('client.mjs', join(ROOT, 'tests/bench/tree-client.ts'), { outdir, buildId: 'bench' });
  return import(join(outdir, 'client.mjs'));
}

const filePath = (index) =>
  `packages/p${Math.floor(index / 500)}/src/d${Math.floor(index / 20) % 25}/file-${index}.js`;
const fileText = (index) => `export const value${index} = ${index};\n`.repeat(40);

/** A packed repository with so many files, 20 to a folder. */
async function withRepository(fileCount, measure) {
  const top = realpathSync(mkdtempSync(join(tmpdir(), 'statewright-bench-')));
  const root = join(top, 'project');
  const env = { PATH: process.env.PATH, HOME: top, GIT_CONFIG_NOSYSTEM: '1' };
  const git = async (...args) => (await promisify(execFile)('git', args, { cwd: root, env })).stdout.trim();
  try {
    for (let index = 0; index < fileCount; index++) {
      mkdirSync(dirname(join(root, filePath(index))), { recursive: true });
      writeFileSync(join(root, filePath(index)), fileText(index));
    }
    writeFileSync(join(root, '.gitignore'), 'dist/\n*.log\n');
    writeFileSync(
      join(top, '.gitconfig'),
      '[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n',
    );
    // Git rereads files that are as new as its index, which would slow the peer.
    await sleep(1100);
    await git('init', '-q');
    await git('-c', 'core.bigFileThreshold=1', 'add', '-A');
    await git('commit', '-qm', 'Start');
    await git('repack', '-dq');
    return await measure({ top, root, env, git });
  } finally {
    rmSync(top, { recursive: true, force: true });
  }
}

/** The medians of both. They take turns at going first after `prepare`, which is not timed. */
async function raceAfter(rounds, prepare, contenders) {
  const times = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    prepare(round);
    for (const index of round % 2 ? [0, 1] : [1, 0]) times[index].push(await timed(contenders[index]));
  }
  return times.map(median);
}

async function measureFingerprints(fileCount, rounds, { top, root, env, git }) {
  const { openRunStore, takeFingerprint } = await loadClient();
  const context = { env, stateFolder: join(top, 'state'), now: Date.now };
  let id;
  async function fingerprint(run = 'bench') {
    const options = {
      store: openRunStore(context, root, run),
      stateFolder: context.stateFolder,
      now: Date.now(),
    };
    ({ id } = await takeFingerprint(root, { ...options, isLeftover: () => false }));
  }
  const editAnotherFile = (round) =>
    appendFileSync(join(root, filePath((round * 7919) % fileCount)), `// ${round}\n`);
  const status = () => git('status');
  const toRow = (when, [ours, peer]) => ({
    what: `Fingerprint ${when}, ${fileCount.toLocaleString('en')} files`,
    ours: ms(ours),
    peer: ms(peer),
    ...atMost(1.5, ours / peer),
  });

  let runs = 0;
  const first = await raceAfter(5, () => {}, [() => fingerprint(`run-${runs++}`), status]);
  await fingerprint();
  const unchanged = await raceAfter(rounds, () => {}, [fingerprint, status]);
  const edited = await raceAfter(rounds, editAnotherFile, [fingerprint, status]);
  await git('add', '-A');
  assert.equal(id, await git('write-tree'));
  return [
    toRow('with no change', unchanged),
    toRow('after an edit', edited),
    { ...toRow("at a run's start", first), target: undefined },
  ];
}

/** A reading command and its result, in a session that watches the tree and in one that does not. */
const measureReading = (fileCount, { top, root, env }) =>
  withStack(async ({ stack, keys }) => {
    const { createContext, handle } = await loadClient();
    async function openReader(watches) {
      const key = keys[Number(watches)];
      const machine = {
        env: { ...env, STATEWRIGHT_GATEWAY_URL: stack.url, STATEWRIGHT_API_KEY: key },
        home: top,
      };
      const { transport } = createContext(machine);
      const request = async (sent) => {
        if (watches || sent.path !== '/api/hook') return transport.request(sent);
        return {
          ...(await transport.request({ ...sent, body: { ...sent.body, watches } })),
          known_trees: undefined,
        };
      };
      const context = createContext({ ...machine, transport: { ...transport, request } });
      const send = (event) =>
        handle({ ...event, session: { host: 'bench', id: String(watches), cwd: root } }, context);
      await send({ type: 'command', words: 'start bench' });
      const { known_trees } = await send({ type: 'status' });
      assert.equal(known_trees?.length, watches ? 1 : undefined);
      let calls = 0;
      return async () => {
        const id = `call-${++calls}`;
        const answer = await send({ type: 'call', id, call: { tool: 'Bash', input: { command: COMMAND } } });
        assert.ok(answer.governed && answer.verdict === 'allow', answer.reason);
        await send({ type: 'result', result: { id, status: 'done', exit_code: 0, output: '' } });
      };
    }
    const [ours, peer] = await race(300, [await openReader(true), await openReader(false)]);
    return {
      what: `A reading call, ${fileCount.toLocaleString('en')} files, against no tree`,
      ours: ms(ours),
      peer: ms(peer),
      ...atMost(1.1, ours / peer),
    };
  });

export async function tree(progress) {
  const rows = [];
  for (const [fileCount, rounds] of [
    [1000, 200],
    [100_000, 40],
  ]) {
    progress(`${fileCount} files`);
    await withRepository(fileCount, async (repository) => {
      rows.push(
        ...(await measureFingerprints(fileCount, rounds, repository)),
        await measureReading(fileCount, repository),
      );
    });
  }
  return rows;
}
