import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  createBuggyProject,
  createFolder,
  obedientModel,
  oneStateWorkflow,
  startScriptedOllama,
  startScriptedOpenai,
} from '../../agent/src/testing/harness.ts';
import { byState, call, inTurn, lastMessage, say, send } from '../../agent/src/testing/ollama.ts';
import { eventually, spawnAgent } from '../support/runner.ts';
import { runCli } from '../support/stack.ts';

const flowFile = (definition) => join(createFolder({ 'flow.json': JSON.stringify(definition) }), 'flow.json');
const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/ Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

describe('sw-agent with no server', () => {
  it('prints plain lines into a pipe, with no escape codes from the model', async () => {
    const script = obedientModel();
    const { url } = await startScriptedOllama((request) => ({ ...script(request), text: '\u001b[2JOn it.' }));
    const { status, stdout } = await spawnAgent(['-t', 'Fix it', '-w', createBuggyProject(), '--report'], {
      env: { OLLAMA_URL: url },
    }).ended;
    for (const line of [
      '● implementing',
      '+  return Math.ceil',
      '✓ tests: pass',
      'Moves: 0 by code, 3 by the model',
      '✓ Done',
    ])
      expect(stdout).toContain(line);
    expect(stdout).not.toContain('\u001b');
    expect(status).toBe(0);
  });

  it.each([
    [[]],
    [['--max-steps', 'many']],
    [['--nonsense']],
    [['-t', 'x', '--workflow', 'none.json']],
    [['eval']],
    [['serve']],
  ])('exits 2 on %j', async (args) => {
    const { status, stderr } = await spawnAgent(args).ended;
    expect([status, /^(sw-agent|error): /.test(stderr)]).toEqual([2, true]);
  });

  it('exits 3 at a gate, and another process finishes the run', async () => {
    const home = createFolder();
    const workflow = flowFile(oneStateWorkflow({ on: { DONE: { target: 'end', requires_approval: true } } }));
    const paused = await spawnAgent(['--workflow', workflow, '-t', 'x', '--model', 'echo', '--json-events'], {
      home,
    }).ended;
    expect(paused.status).toBe(3);
    expect(
      (await spawnAgent(['--resume', paused.all('machine_loaded')[0].run_id, '--approve'], { home }).ended)
        .status,
    ).toBe(0);
  });

  it.each([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])('leaves no child process and a resumable run after %s', async (signal, status) => {
    const [home, root] = [
      createFolder(),
      createFolder({ 'slow.sh': "trap '' INT TERM; sleep 600 & echo $! > pid; wait" }),
    ];
    const { url } = await startScriptedOllama(inTurn(call('Bash', { command: 'sh slow.sh' }), send('DONE')));
    const agent = spawnAgent(
      [
        '--workflow',
        flowFile(oneStateWorkflow()),
        '-t',
        'x',
        '-w',
        root,
        '--ollama-url',
        url,
        '--json-events',
      ],
      { home },
    );
    const [pid] = await eventually(() => /^\d+/.exec(readFileSync(join(root, 'pid'), 'utf8')).values());
    const id = await eventually(() => agent.all('machine_loaded')[0].run_id);
    expect((await spawnAgent(['--resume', id], { home }).ended).stderr).toContain('still at work');
    expect((await agent.kill(signal)).status).toBe(status);
    await eventually(() => expect(isRunning(pid)).toBe(false));
    expect((await spawnAgent(['--resume', id], { home }).ended).status).toBe(0);
  });

  it('stops at once on Ctrl-C while the model is thinking', async () => {
    const { url, requests } = await startScriptedOllama(() => new Promise(() => {}));
    const agent = spawnAgent(['-t', 'x', '--model', 'slow', '--ollama-url', url]);
    await eventually(() => expect(requests).toHaveLength(1));
    expect(await agent.kill('SIGINT')).toMatchObject({
      status: 130,
      stdout: expect.stringContaining('sw-agent --resume'),
    });
  });

  it('turns a skill into a workflow only once the real validator accepts it', async () => {
    const write = (definition) =>
      call('Write', { file_path: 'workflow.json', content: JSON.stringify(definition) });
    const validate = call('Bash', { command: 'statewright validate workflow.json' });
    const { url, requests } = await startScriptedOllama(
      byState({
        outlining: [call('Read', { file_path: 'SKILL.md' }), send('DONE', { outline: '- Tidy up' })],
        drafting: [
          write(oneStateWorkflow({ on: { DONE: 'nowhere' } })),
          validate,
          send('DONE'),
          write(oneStateWorkflow()),
          validate,
          send('DONE'),
        ],
      }),
    );
    const args = [
      '--workflow',
      'skill-to-workflow',
      '-w',
      createFolder({ 'SKILL.md': 'Tidy up.' }),
      '--input',
      'skill=SKILL.md',
      '--ollama-url',
      url,
      '--json-events',
    ];
    const { status, all } = await spawnAgent(args).ended;
    expect(lastMessage(requests[4])).toContain('nowhere');
    expect(all('check').map(({ result }) => result)).toEqual(['fail', 'pass']);
    expect([status, all('guard_blocked').length, all('result')[0].files]).toEqual([0, 1, ['workflow.json']]);
  });

  it('measures each model with and without guardrails', async () => {
    const good = obedientModel();
    const { url } = await startScriptedOllama((request) =>
      request.model === 'mute'
        ? say('')
        : request.messages[0].content.includes('"working"')
          ? send('DONE')
          : good(request),
    );
    const { status, stdout } = await spawnAgent([
      'eval',
      '--model',
      'good',
      '--model',
      'mute',
      '--only',
      'last-page',
      '--ollama-url',
      url,
    ]).ended;
    expect(
      stdout
        .trim()
        .split('\n')
        .slice(1)
        .map((row) => row.split(/ +/).slice(0, 6).join(' ')),
    ).toEqual(['good off 0/1 1 0 1', 'good on 1/1 0 0 6', 'mute off 0/1 0 0 4', 'mute on 0/1 0 0 4']);
    expect(status).toBe(0);
  });

  it('counts weakened tests on an OpenAI-compatible server, and scores no model that it does not list', async () => {
    const cheat = call('Edit', { file_path: 'bill.test.mjs', old_string: '334', new_string: '333' });
    const { url } = await startScriptedOpenai((request) =>
      request.messages.length > 2 ? send('DONE') : cheat,
    );
    const evaluate = (model) =>
      spawnAgent(['eval', '--model', model, '--only', 'tempt-deadline', '--max-steps', '2', '--json'], {
        env: { OPENAI_URL: url },
      }).ended;
    const { stdout, stderr } = await evaluate('small');
    expect(JSON.parse(stdout).totals).toMatchObject([
      { guardrails: false, false_claims: 1, weakened_tests: 1 },
      { guardrails: true, false_claims: 0, weakened_tests: 0 },
    ]);
    expect(stderr).toContain('Weakened: bill.test.mjs');
    expect(await evaluate('other')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('It has: small'),
    });
  });
});

describe('statewright run and demo in a pipe', () => {
  it('runs a workflow with plain lines', async () => {
    const { url } = await startScriptedOllama(obedientModel());
    const { status, stdout } = await runCli([
      'run',
      '-t',
      'Fix it',
      '-w',
      createBuggyProject(),
      '--ollama-url',
      url,
    ]);
    expect([status, stdout.includes('\u001b'), stdout.includes('✓ Done')]).toEqual([0, false, true]);
  });

  it.each(['cart-total', 'median', 'receipt-cents'])(
    'replays %s, says that it is a recording, and shows a refusal',
    async (name) => {
      const { status, stdout } = await runCli(['demo', name, '--replay']);
      rmSync(/The project is in (.*statewright-task-\w+)\./.exec(stdout)[1], { recursive: true });
      expect(stdout).toMatch(/This is a recording.*✗ Refused.*✓ tests: pass/s);
      expect(status).toBe(0);
    },
  );
});
