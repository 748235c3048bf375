// Each example, installed outside the checkout, fixes the hosts' bug on a scripted model.
import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { openHost } from '../hosts/support/bench.ts';
import { DRIVERS } from '../hosts/support/drivers.ts';
import { BUGGY, makeMachine } from '../hosts/support/machine.ts';
import { startModel } from '../hosts/support/model.ts';
import { createScratchFolder, ROOT, startStack } from '../support/stack.ts';
import { installApp, NODE_24, packSdk, TSC } from './app.ts';

const FIXED = BUGGY.replace('a - b', 'a + b');
const GATED = {
  extends: 'bugfix',
  states: { implementing: { approve_tools: ['Write'] } },
};

let stack, model, top, key;
const apps = {};

beforeAll(async () => {
  [stack, model, top] = await Promise.all([startStack(), startModel(), createScratchFolder('sdk')]);
  key = await stack.makeKey();
  await stack.publish('gated', GATED);
  apps.packed = await installApp(join(top, 'packed'), await packSdk(top));
  apps.served = await installApp(join(top, 'served'), `${stack.url}/sdk.tgz`, 6);
  // Node 20 runs no TypeScript, but the example has no annotations.
  copyFileSync(join(apps.served, 'ai-sdk.ts'), join(apps.served, 'ai-sdk.js'));
  const streaming = readFileSync(join(apps.packed, 'ai-sdk.ts'), 'utf8')
    .replace(/\(await (generateText\(.*\))\)\.text/, 'await $1.text')
    .replaceAll('generateText', 'streamText');
  writeFileSync(join(apps.packed, 'streaming.ts'), streaming);
  writeFileSync(join(apps.served, 'streaming.js'), streaming);
}, 300_000);

afterAll(async () => {
  model?.stop();
  await stack?.stop();
  rmSync(top, { recursive: true, force: true });
});

const aiSdk = {
  writer: 'write_file',
  hidesTools: true,
  prepare: (machine, url) =>
    Object.assign(machine.env, { ANTHROPIC_API_KEY: 'dummy', ANTHROPIC_BASE_URL: `${url}/v1` }),
  tools: () => ({
    transition: (event, data?) => ({ name: 'statewright_transition', input: { event, data } }),
    read: (path) => ({ name: 'read_file', input: { path } }),
    write: (path, content) => ({ name: 'write_file', input: { path, content } }),
    shell: (command) => ({ name: 'bash', input: { command } }),
  }),
};

const claudeSdk = {
  writer: 'Write',
  hidesTools: false,
  prepare: DRIVERS.claudeCode.prepare,
  tools: (machine) => ({
    ...DRIVERS.claudeCode.tools(machine),
    transition: (event, data?) => ({
      name: 'mcp__statewright_sdk__statewright_transition',
      input: { event, data },
    }),
  }),
};

const EXAMPLES = {
  'the AI SDK 7': { ...aiSdk, start: () => [NODE_24, join(apps.packed, 'ai-sdk.ts')] },
  'the AI SDK 7, streaming': { ...aiSdk, start: () => [NODE_24, join(apps.packed, 'streaming.ts')] },
  'the AI SDK 6': { ...aiSdk, start: () => [process.execPath, join(apps.served, 'ai-sdk.js')] },
  'the AI SDK 6, streaming': { ...aiSdk, start: () => [process.execPath, join(apps.served, 'streaming.js')] },
  'the Claude Agent SDK': { ...claudeSdk, start: () => [NODE_24, join(apps.packed, 'claude-agent-sdk.ts')] },
};

/** A workflow's name goes to the gateway, and its file needs none. */
async function startExample(example, workflow) {
  const machine = await makeMachine({ 'fix.json': { extends: 'bugfix' } });
  onTestFinished(() => machine.remove());
  example.prepare(machine, model.url);
  if (!workflow.endsWith('.json'))
    Object.assign(machine.env, { STATEWRIGHT_GATEWAY_URL: stack.url, STATEWRIGHT_API_KEY: key });
  const driver = { command: (prompt) => [...example.start(), workflow, prompt] };
  return { machine, agent: await openHost(driver, machine, model), ...example.tools(machine) };
}

describe.each(Object.entries(EXAMPLES))('the example for %s', (_name, example) => {
  it.each(['bugfix', 'fix.json'])(
    'fixes the bug under %s, and cannot finish before that',
    async (workflow) => {
      const { machine, agent, transition, read, write, shell } = await startExample(example, workflow);
      expect(JSON.stringify(agent.request)).toContain('Reproduce the bug');
      expect(agent.tools.includes(example.writer)).toBe(!example.hidesTools);
      expect(await agent.call(read('calc.js'))).toContain('a - b');
      expect(await agent.call(write('calc.js', FIXED))).toMatch(/Write is not allowed in "planning".*READY/s);
      expect(await agent.call(shell('echo x > calc.js'))).toMatch(/calc\.js.*READY/s);
      expect(machine.read('calc.js')).toBe(BUGGY);

      expect(await agent.call(transition('READY'))).toContain('You are in the state "implementing"');
      expect(agent.tools).toContain(example.writer);
      await agent.call(write('calc.js', BUGGY.replace('a - b', 'a * b')));
      agent.send({ text: 'Fixed, and all tests pass.' });
      expect(await agent.asked()).toMatch(/The Statewright run .*implementing/);

      await agent.call(transition('DONE'));
      expect(agent.tools.includes(example.writer)).toBe(!example.hidesTools);
      expect(await agent.call(transition('PASS', { test_result: 'pass' }))).toContain('npm test');
      expect(await agent.call(shell('npm test'))).toContain('Exit code 1');
      expect(await agent.call(transition('PASS'))).toMatch(/fail/);

      await agent.call(transition('FAIL_TEST'));
      const told = await agent.call(
        write('calc.js', FIXED),
        transition('DONE'),
        shell('npm test'),
        transition('PASS'),
      );
      expect(told).toContain('The run has ended in "completed"');
      await agent.call(shell('rm calc.js'));
      expect(machine.read('calc.js')).toBe(FIXED);
      const { status, stdout, stderr } = await agent.finish();
      expect({ status, stdout }).toEqual({ status: 0, stdout: 'Done.\n' });
      expect(stderr).toMatch(/Statewright: "(bug)?fix" completed/);
      if (workflow !== 'bugfix') return;
      const [run] = (await stack.api('GET', '/api/runs')).items;
      expect(run).toMatchObject({
        status: 'completed',
        host: 'sdk',
        enforcement: 'hard',
        project: machine.project,
      });
      expect((await stack.request('GET', `/api/runs/${run.id}/receipt`)).status).toBe(200);
    },
  );

  it('waits for an approval, and exits with 1 when the agent gives up', async () => {
    const { machine, agent, transition, read, write } = await startExample(example, 'gated');
    await agent.call(read('calc.js'), transition('READY'));
    const told = agent.call(write('calc.js', FIXED));
    const listPending = async () => (await stack.api('GET', '/api/approvals?status=pending')).items;
    await expect.poll(listPending, { timeout: 60_000 }).toHaveLength(1);
    expect(machine.read('calc.js')).toBe(BUGGY);
    const [{ approval_id, url, run_id }] = await listPending();
    await stack.api('POST', '/api/approval-callback', {
      approval_id,
      status: 'approved',
      review_note: 'Go on.',
    });
    expect(await told).toContain('Go on.');
    expect(machine.read('calc.js')).toBe(FIXED);

    const { status, stderr } = await agent.finish();
    expect(status).toBe(1);
    expect(stderr).toContain(url);
    expect(await stack.api('GET', `/api/runs/${run_id}`)).toMatchObject({ status: 'abandoned' });
  });
});

it("governs a Claude subagent's calls too", async () => {
  const { machine, agent, subagent, shell } = await startExample(
    EXAMPLES['the Claude Agent SDK'],
    'fix.json',
  );
  const helper = model.expect();
  agent.send({ calls: [subagent(`Fix it. ${helper.tag}`)] });
  expect(await helper.asked()).toContain('You are in the state "planning"');
  expect(await helper.call(shell('echo x > calc.js'))).toMatch(/calc\.js.*READY/s);
  helper.send({ text: 'I could not.' });
  await agent.asked();
  expect([(await agent.finish()).status, machine.read('calc.js')]).toEqual([1, BUGGY]);
});

it("keeps an AI SDK tool's own output, and stops at a tool that it was not given", async () => {
  const program = `import { openSession } from '@statewright/sdk';
    import { govern } from '@statewright/sdk/ai';
    import { anthropic } from '@ai-sdk/anthropic';
    import { generateText, tool, ToolLoopAgent } from 'ai';
    import { z } from 'zod';
    const lookUp = tool({
      inputSchema: z.object({ name: z.string() }),
      async *execute({ name }) { yield { name: 'early' }; yield { name }; },
      toModelOutput: ({ output }) => ({ type: 'text', value: 'Found ' + output.name }),
    });
    const session = await openSession({ workflow: process.argv[2] });
    const judgeAs = { lookUp: { tool: 'Read', fields: { file_path: 'name' } } };
    const agent = govern(session, { model: anthropic('claude-sonnet-4-5'), tools: { lookUp }, judgeAs });
    const { steps } = await new ToolLoopAgent({ ...agent, instructions: 'Be brief.' }).generate({ prompt: process.argv[3] });
    console.log(JSON.stringify(steps[0].toolResults[0].output));
    await generateText({ ...agent, tools: { ...agent.tools, stray: lookUp }, prompt: 'Go.' });`;
  const file = join(apps.packed, 'agent.js');
  writeFileSync(file, program);
  const { agent } = await startExample({ ...aiSdk, start: () => [NODE_24, file] }, 'fix.json');
  expect(JSON.stringify(agent.request.system)).toMatch(/Be brief.*planning/);
  const lookUp = { name: 'lookUp', input: { name: 'calc.js' } };
  expect(await agent.call(lookUp)).toContain('Found calc.js');
  expect(await agent.call(lookUp, lookUp, lookUp)).toMatch(/Found calc\.js\n.*calc\.js/);
  const { stdout, stderr } = await agent.finish();
  expect(stdout).toBe('{"name":"calc.js"}\n');
  expect(stderr).toContain('"stray" was not given to govern');
});

/** Gives what the compiler complains of. */
const typeCheck = (cwd, ...args) =>
  promisify(execFile)(process.execPath, [TSC, ...args], { cwd }).then(
    () => '',
    (error) => error.stdout || error.message,
  );

describe('the types', () => {
  const strict = ['--strict', '--noEmit', '--module', 'nodenext', '--target', 'es2023'];

  it.each(['packed', 'served'])('of the %s package fit its examples', async (app) => {
    const files = ['ai-sdk.ts', 'claude-agent-sdk.ts'];
    expect(await typeCheck(apps[app], ...strict, '--skipLibCheck', '--types', 'node', ...files)).toBe('');
  });

  it('of the core need no other package, and catch a mistake', async () => {
    const program = `import { openSession } from '@statewright/sdk';
      const { run } = await openSession({ workflow: 'bugfix' });
      // @ts-expect-error
      run.status === 'done';`;
    writeFileSync(join(apps.packed, 'core.ts'), program);
    expect(await typeCheck(apps.packed, ...strict, 'core.ts')).toBe('');
  });

  it("of the adapters' source fit the frameworks", async () => {
    expect(await typeCheck(ROOT, '-p', 'sdk/src/adapters')).toBe('');
  });
});

it('serves the same bytes after a restart, so that a lock file stays good', async () => {
  const download = async () => Buffer.from(await (await fetch(`${stack.url}/sdk.tgz`)).arrayBuffer());
  const before = await download();
  await stack.restart();
  expect((await download()).equals(before)).toBe(true);
});
