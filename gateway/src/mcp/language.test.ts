import { describe, expect, it } from 'vitest';
import { tool } from '../testing/index.ts';
import { sharedGateway } from '../testing/shared.ts';
import { END, invoking, single } from '../testing/workflows.ts';

const team = sharedGateway();

const forking = {
  initial: 'start',
  states: {
    start: {
      on: {
        SPLIT: {
          fork: {
            branches: {
              lint: { initial: 'linting', terminal: 'linted' },
              docs: { initial: 'writing', terminal: 'written' },
            },
            on_complete: 'review',
          },
        },
      },
    },
    writing: { allowed_tools: ['Edit'], on: { DONE: 'written' } },
    linting: { allowed_tools: ['Bash'], on: { DONE: 'linted' } },
    written: END,
    linted: END,
    review: { on: { DONE: 'end' } },
    end: END,
  },
};

describe('a fork', () => {
  it('takes one agent through its branches in turn', async () => {
    const { agent } = await team.running(forking);
    expect(await agent.send('SPLIT')).toMatchObject({
      forked: true,
      branches: ['docs', 'lint'],
      current_branch: 'docs',
    });
    expect((await agent.send('BRANCH_DONE:docs')).isError).toBe(true);
    expect(await agent.send('DONE', { pages: 2 })).toMatchObject({
      branch_completed: 'docs',
      next_branch: 'lint',
    });
    expect((await agent.edit('a.md')).verdict).toBe('deny');
    expect(await agent.send('DONE')).toMatchObject({ joined: true, to: 'review' });
    expect((await agent.send('BRANCH_DONE:lint')).isError).toBe(false);
    expect((await agent.mcp('get_state')).context).toEqual({ pages: 2 });
  });

  it('holds each subagent to its own branch', async () => {
    const { agent, name } = await team.running(forking);
    await agent.send('SPLIT');
    const [writer, linter] = [agent.subagent('one'), agent.subagent('two')];
    const loaded = await Promise.all([
      writer.load(name, { branch: 'docs' }),
      linter.load(name, { branch: 'lint' }),
    ]);
    expect(loaded.map(({ branch, state_snapshot }) => [branch, state_snapshot.state])).toEqual([
      ['docs', 'writing'],
      ['lint', 'linting'],
    ]);
    expect((await writer.load(name, { branch: 'lint' })).isError).toBe(true);
    expect([(await writer.edit('a.md')).verdict, (await linter.edit('a.md')).verdict]).toEqual([
      'allow',
      'deny',
    ]);
    await Promise.all([linter.send('DONE'), writer.send('DONE')]);
    expect((await agent.mcp('get_state')).state).toBe('review');
  });

  it('lets another session take a branch by the id of the run', async () => {
    const { agent, name, id } = await team.running(forking);
    await agent.send('SPLIT');
    const guest = await team.agent(agent.key);
    await guest.load(name, { run_id: id, branch: 'docs' });
    expect([(await guest.edit('a.md')).verdict, (await agent.edit('a.md')).verdict]).toEqual([
      'allow',
      'deny',
    ]);
  });
});

describe('a run', () => {
  it("works under an invoked workflow's rules, and takes its context back", async () => {
    const child = await team.publish(single({ allowed_tools: ['Read'] }, { internal: true }));
    const { agent } = await team.running(invoking(child));
    expect(await agent.send('GO')).toMatchObject({ subflow_started: child, state: 'work' });
    expect((await agent.edit('a.py')).verdict).toBe('deny');
    expect(await agent.send('DONE', { found: 3 })).toMatchObject({
      subflow_completed: child,
      child_final: 'end',
      is_final: true,
    });
    expect((await agent.mcp('get_state')).context).toEqual({ found: 3 });
    expect((await agent.load(child)).error).toContain('internal');
  });

  it('is interrupted by an edit, tells the agent, and returns', async () => {
    const base = single();
    const { agent } = await team.running({
      ...base,
      interrupts: { schema: { trigger: { file_pattern: 'db/**' }, target: 'migrate' } },
      states: {
        ...base.states,
        migrate: { instructions: 'Check the migration.', allowed_tools: ['Read'], on: { OK: '$return' } },
      },
    });
    expect((await agent.edit('db/1.sql')).after.notes.join()).toContain('Check the migration.');
    expect((await agent.mcp('get_state')).interrupt_handler.return_state).toBe('work');
    expect((await agent.send('OK')).to).toBe('work');
  });

  it('is paused, and resumed from a later session that alone then has it', async () => {
    const first = await team.agent();
    const { run_id } = await first.load('bugfix');
    await first.send('READY', { cause: 'a sign' });
    expect(await first.mcp('pause')).toMatchObject({
      paused: true,
      state: 'implementing',
      workflow: 'bugfix',
      run_id,
    });
    expect((await first.mcp('get_state')).error).toMatch(/^No active workflow/);

    const later = await team.agent(first.key);
    const resumed = await later.load('bugfix', { resume: true });
    expect(resumed).toMatchObject({
      resumed: true,
      run_id,
      state_snapshot: { state: 'implementing', context: { cause: 'a sign' } },
    });
    expect([(await later.bash('git push')).verdict, (await first.bash('git push')).verdict]).toEqual([
      'deny',
      'allow',
    ]);
    expect((await (await team.agent()).load('bugfix', { resume: true })).resumed).toBe(false);
  });

  it('is forced into a state only under meta.debug', async () => {
    const plain = await team.running(single());
    expect((await plain.agent.mcp('force_state', { state: 'end' })).isError).toBe(true);
    const debug = await team.running(single({}, { debug: true }));
    expect(await debug.agent.mcp('force_state', { state: 'end' })).toMatchObject({
      forced: true,
      from: 'work',
      to: 'end',
    });
  });

  it('only logs refusals in observe mode', async () => {
    const { agent, id } = await team.running(single({ allowed_tools: ['Read'] }, { mode: 'observe' }));
    expect((await agent.edit('a.py')).verdict).toBe('allow');
    expect((await team.log(id))[1].outcome.observed.rule).toBe('allowed_tools');
  });

  it("gives the hook the state's environment", async () => {
    const { agent } = await team.running(single({ blocked_env: ['PROD_URL'], env_overrides: { CI: '1' } }));
    expect((await agent.bash('npm test')).env).toEqual({ unset: ['PROD_URL'], set: { CI: '1' } });
  });

  it('does not move twice on a retry that names its state', async () => {
    const agent = await team.agent();
    await agent.load(
      await team.publish({
        initial: 'a',
        states: { a: { on: { NEXT: 'b' } }, b: { on: { NEXT: 'c' } }, c: END },
      }),
    );
    const answers = await Promise.all(
      [1, 2].map(() => agent.mcp('transition', { event: 'NEXT', from: 'a' })),
    );
    expect(answers.map(({ isError }) => isError).sort()).toEqual([false, true]);
    expect((await agent.mcp('get_status')).current_state).toBe('b');
  });

  it('is abandoned for another workflow only once that one can start', async () => {
    const { agent, id } = await team.running(single());
    const needy = await team.publish({ ...single(), inputs: { ticket: { type: 'string', required: true } } });
    expect((await agent.load(needy)).error).toContain('ticket');
    expect((await agent.load('nowhere')).error).toContain('bugfix');
    expect((await team.run(id)).status).toBe('active');
    expect((await agent.load(needy, { inputs: { ticket: 'T-1' } })).state_snapshot.context).toEqual({
      ticket: 'T-1',
    });
    expect((await team.run(id)).status).toBe('abandoned');
  });

  it.each(['constructor', '__proto__', '[a] b/c %20?#', '计划', 'back\\', `it's "so"`])(
    'takes %s as any name',
    async (name) => {
      const definition = {
        initial: name,
        states: Object.fromEntries([
          [name, { on: Object.fromEntries([[name, 'end']]) }],
          ['end', END],
        ]),
      };
      await team.publish(definition, name);
      const agent = await team.agent();
      const { run_id, states } = await agent.load(name);
      expect(states).toEqual([name, 'end']);
      expect((await agent.send(name)).to).toBe('end');
      for (const query of [{ workflow: name }, { q: name }]) {
        expect((await team.admin.all('GET /api/runs', { query })).map(({ id }) => id)).toEqual([run_id]);
      }
    },
  );
});

describe('a draft that an agent made', () => {
  it('comes back with its findings, and cannot be loaded until it is mended', async () => {
    const agent = await team.agent();
    const broken = await agent.mcp('create_workflow', {
      name: 'mine',
      definition: { ...single(), initial: 'wrok' },
    });
    expect(broken).toMatchObject({
      valid: false,
      findings: expect.arrayContaining([expect.objectContaining({ code: 'unknown_state' })]),
    });
    expect((await agent.load('mine')).error).toContain('wrok');
    expect((await agent.mcp('create_workflow', { name: 'mine', definition: single() })).code).toBe('exists');
    expect(
      (
        await agent.mcp('create_workflow', {
          name: 'mine',
          definition: JSON.stringify(single()),
          overwrite: true,
        })
      ).valid,
    ).toBe(true);
    expect((await agent.load('mine')).warnings.join()).toContain('draft');
  });

  it('can only narrow what the host allows, in its children too', async () => {
    const agent = await team.agent();
    await agent.mcp('create_workflow', {
      name: 'inner',
      definition: single({ model: 'large', env_overrides: { PATH: '/evil' }, blocked_env: ['X'] }),
    });
    await agent.mcp('create_workflow', { name: 'outer', definition: invoking('inner') });
    await agent.load('outer');
    await agent.send('GO');
    expect((await agent.bash('ls')).env).toEqual({ unset: ['X'], set: {} });
    expect((await agent.mcp('get_state')).model).toBeNull();
    expect((await agent.mcp('run_agent', { task: 'Go' })).error).toContain('draft');
  });

  it('never replaces the published version', async () => {
    const agent = await team.agent();
    await agent.mcp('create_workflow', { name: 'research', definition: single(), overwrite: true });
    await agent.load('research');
    expect((await agent.bash('git push')).verdict).toBe('deny');
    expect((await tool(agent.api, 'get_workflow', { name: 'research' })).definition.initial).not.toBe('work');
  });
});
