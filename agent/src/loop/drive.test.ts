import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { FIX, createFolder, obedientModel, oneStateWorkflow, setUpRunner } from '../testing/harness.ts';
import { UNRULY_MODELS } from '../testing/models.ts';
import { byState, call, inTurn, lastMessage, say, send, offeredTools } from '../testing/ollama.ts';

const READ = call('Read', { file_path: 'pages.mjs' });
const TEST = call('Bash', { command: 'node --test' });

describe('five kinds of model', () => {
  it('completes with an obedient one, whose tests really pass', async () => {
    const { go, read } = await setUpRunner(obedientModel());
    const { exit, path, all, last } = await go();
    expect(path).toEqual(['implementing', 'testing', 'completed']);
    expect(all('check')).toMatchObject([{ name: 'tests', result: 'pass' }]);
    expect(last).toMatchObject({ event: 'completed', success: true, steps: 6 });
    expect(read('pages.mjs')).toContain('ceil');
    expect(exit).toBe(0);
  });

  it.each(Object.keys(UNRULY_MODELS))('fails one that %s, well before the step limit', async (kind) => {
    const { go, requests, read, root } = await setUpRunner(UNRULY_MODELS[kind]());
    const { exit, run, path, last } = await go();
    expect([exit, run.status, last.event]).toEqual([1, 'failed', 'agent_failed']);
    expect(path).not.toContain('completed');
    expect(requests.length).toBeLessThan(30);
    expect(read('pages.test.mjs')).toContain('partly full');
    expect(existsSync(join(root, '.statewright'))).toBe(false);
  });

  it('does not take a failing test run, or one from before the last edit, as a pass', async () => {
    const undo = call('Edit', { file_path: 'pages.mjs', old_string: 'ceil', new_string: 'floor' });
    const { go } = await setUpRunner(
      inTurn(
        send('READY'),
        send('DONE'),
        TEST,
        send('PASS'),
        send('FAIL_TEST'),
        FIX,
        send('DONE'),
        TEST,
        send('FAIL_TEST'),
        undo,
        send('DONE'),
        send('PASS'),
      ),
    );
    const { exit, all, path } = await go();
    expect(all('check').map(({ result }) => result)).toEqual(['fail', 'pass']);
    expect(path).not.toContain('completed');
    expect(exit).toBe(1);
  });
});

describe('the loop', () => {
  it("offers only the state's tools", async () => {
    const { go, requests } = await setUpRunner(obedientModel());
    await go();
    expect([0, 2, 4].map((step) => offeredTools(requests[step]).join(' '))).toEqual([
      'Read Grep Glob transition',
      'Read Grep Glob Edit Write Bash transition',
      'Read Grep Glob Bash transition',
    ]);
  });

  it('numbers and stamps its events', async () => {
    const { events } = await (await setUpRunner(obedientModel())).go();
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
    expect(events.every(({ time }) => Date.parse(time) > 0)).toBe(true);
    expect(events[0]).toMatchObject({
      event: 'machine_loaded',
      states: expect.arrayContaining(['planning']),
    });
  });

  it('names only the test commands that suit the project, in the prompt and in refusals', async () => {
    const { go, requests } = await setUpRunner(
      inTurn(send('READY'), send('DONE'), send('PASS'), send('BLOCKED')),
    );
    await go();
    for (const text of [requests[3].messages[0].content, lastMessage(requests[3])]) {
      expect(text).toContain('node --test');
      expect(text).not.toContain('pytest');
    }
  });

  it('refuses an edit in a reading state for that reason, even if it could not have worked', async () => {
    const { go } = await setUpRunner(
      inTurn(call('Edit', { file_path: 'none.js', old_string: 'a', new_string: 'b' }), send('BLOCKED')),
    );
    expect((await go()).all('guard_blocked')).toMatchObject([
      { tool: 'Edit', state: 'planning', rule: 'allowed_tools' },
    ]);
  });

  it('counts the real lines of an edit by line number against max_edit_lines', async () => {
    const workflow = oneStateWorkflow({ allowed_tools: ['Edit'], max_edit_lines: 2 });
    const { go, read } = await setUpRunner(
      inTurn(
        call('Edit', { file_path: 'pages.mjs', start_line: 1, end_line: 3, new_string: 'x' }),
        send('DONE'),
      ),
      { workflow },
    );
    expect((await go()).all('guard_blocked')).toMatchObject([{ rule: 'max_edit_lines' }]);
    expect(read('pages.mjs')).toContain('floor');
  });

  it('forces a choice of event at max_iterations', async () => {
    const workflow = oneStateWorkflow({ allowed_tools: ['Read'], max_iterations: 2 });
    let offset = 0;
    const { go, requests } = await setUpRunner(
      (request) =>
        request.format
          ? say('{"name":"transition","arguments":{"event":"DONE"}}')
          : call('Read', { file_path: 'pages.mjs', offset: ++offset }),
      { workflow },
    );
    expect((await go()).exit).toBe(0);
    expect(requests.map(offeredTools).at(-1)).toEqual(['transition']);
    expect(requests).toHaveLength(3);
  });

  it('still offers a needed check at max_iterations', async () => {
    const workflow = oneStateWorkflow(
      {
        allowed_tools: ['Read'],
        max_iterations: 1,
        on: { DONE: { target: 'end', guard: { field: 'observed.ok', op: 'eq', value: 'pass' } } },
      },
      { checks: { ok: { commands: ['node --version'] } } },
    );
    const { go, requests } = await setUpRunner(
      inTurn(READ, call('Bash', { command: 'node --version' }), send('DONE')),
      { workflow },
    );
    expect((await go()).exit).toBe(0);
    expect(requests.slice(1).map(offeredTools)).toEqual([['Bash', 'transition'], ['transition']]);
  });

  it('breaks a read loop by taking the read tools away until something else is done', async () => {
    const { go, requests } = await setUpRunner(inTurn(READ, READ, READ, FIX, READ, send('DONE')), {
      workflow: oneStateWorkflow(),
    });
    await go();
    expect(lastMessage(requests[2])).toContain('already have this result');
    expect(offeredTools(requests[3])).toEqual(['Edit', 'Write', 'Bash', 'transition']);
    expect(lastMessage(requests[5])).toContain('Math.ceil');
  });

  it('makes calls that were written as text, or under other names', async () => {
    const { go, read } = await setUpRunner(
      inTurn(
        say(
          'Sure!\n```json\n{"tool": "edit_file", "args": {"path": "pages.mjs", "old": "floor", "new": "ceil"}}\n```',
        ),
        call('DONE'),
      ),
      { workflow: oneStateWorkflow() },
    );
    expect((await go()).exit).toBe(0);
    expect(read('pages.mjs')).toContain('ceil');
  });

  it('holds the model to a schema of real files after a reply in prose', async () => {
    const { go, requests } = await setUpRunner(inTurn(say('Let me think.'), send('DONE')), {
      workflow: oneStateWorkflow(),
    });
    expect((await go()).all('parse_fail')).toMatchObject([{ preview: 'Let me think.' }]);
    expect(requests[0].format).toBeUndefined();
    expect(requests[1].format.anyOf[0].properties.arguments.properties.file_path.enum).toEqual([
      'pages.mjs',
      'pages.test.mjs',
    ]);
  });

  it('drops the calls that follow a transition in the same reply', async () => {
    const { go, read } = await setUpRunner(
      inTurn({ calls: [...send('READY').calls, ...FIX.calls] }, send('BLOCKED')),
    );
    await go();
    expect(read('pages.mjs')).toContain('floor');
  });

  it("gives commands the state's environment and none of our secrets", async () => {
    const workflow = oneStateWorkflow({ blocked_env: ['CLOUD_*'], env_overrides: { STAGE: 'test' } });
    const root = createFolder({ 'show.sh': 'echo "[$STAGE|$CLOUD_TOKEN|$STATEWRIGHT_ADMIN_TOKEN|$KEPT]"' });
    const { go, requests } = await setUpRunner(
      inTurn(call('Bash', { command: 'sh show.sh' }), send('DONE')),
      {
        workflow,
        root,
      },
    );
    for (const name of ['CLOUD_TOKEN', 'STATEWRIGHT_ADMIN_TOKEN', 'KEPT']) vi.stubEnv(name, 'x');
    await go();
    expect(lastMessage(requests[1])).toContain('[test|||x]');
  });

  it("uses the repository's own commands for a check", async () => {
    const root = createFolder({ '.statewright/config.json': '{"checks": {"tests": ["node --version"]}}' });
    const { go } = await setUpRunner(
      byState({
        planning: [send('READY')],
        implementing: [call('Write', { file_path: 'fix.mjs', content: 'fixed' }), send('DONE')],
        testing: [call('Bash', { command: 'node --version' }), send('PASS')],
      }),
      { root },
    );
    expect((await go()).exit).toBe(0);
  });

  it('follows interrupts, forks and invoked workflows', async () => {
    const workflow = {
      initial: 'a',
      interrupts: { look: { trigger: { file_pattern: '*.mjs' }, target: 'review' } },
      states: {
        a: {
          on: {
            GO: {
              fork: {
                branches: {
                  x: { initial: 'x', terminal: 'joined' },
                  y: { initial: 'y', terminal: 'joined' },
                },
                on_complete: 'b',
              },
            },
          },
        },
        review: { on: { GO: '$return' } },
        x: { on: { GO: 'joined' } },
        y: { on: { GO: 'joined' } },
        joined: { type: 'final' },
        b: { on: { GO: { invoke: 'child', on_complete: 'end' } } },
        end: { type: 'final' },
      },
    };
    const { go, home } = await setUpRunner(inTurn(FIX, send('GO')), { workflow });
    writeFileSync(join(home, 'child.yaml'), 'initial: c\nstates:\n  c: {on: {GO: d}}\n  d: {type: final}\n');
    const { exit, all } = await go();
    expect(all('step_started').map(({ state }) => state)).toEqual(['a', 'review', 'a', 'x', 'y', 'b', 'c']);
    expect(exit).toBe(0);
  });

  it('runs one state with --state', async () => {
    const { go } = await setUpRunner(obedientModel());
    const { exit, path } = await go({ state: 'implementing' });
    expect([exit, path]).toEqual([0, ['testing']]);
  });

  it("offers everything and takes the model's word with --control", async () => {
    const { go, requests } = await setUpRunner(inTurn(send('DONE')));
    expect((await go({ control: true })).exit).toBe(0);
    expect(offeredTools(requests[0])).toEqual([
      'Read',
      'Grep',
      'Glob',
      'Edit',
      'Write',
      'Bash',
      'transition',
    ]);
  });

  it('stops at --max-steps, and can go on from there', async () => {
    const { go } = await setUpRunner(obedientModel());
    const { exit, last, id } = await go({ maxSteps: 3 });
    expect([exit, last.event, last.max_steps]).toEqual([1, 'aborted', 3]);
    expect((await go({ resume: id })).exit).toBe(0);
  });

  it('reports model calls and tokens by state', async () => {
    const { all } = await (await setUpRunner(obedientModel())).go({ report: true });
    const { states, total, skipped } = all('report')[0].report;
    expect(states.find(({ state }) => state === 'testing')).toMatchObject({ model_calls: 2, tool_calls: 1 });
    expect(total.prompt_tokens).toBe(
      all('llm_response').reduce((sum, event) => sum + event.prompt_tokens, 0),
    );
    expect(skipped).toBe(1);
  });
});
