import { describe, expect, it } from 'vitest';
import { buildCostReport } from '../analysis/cost.ts';
import { compile } from '../language/compile.ts';
import { replay } from '../run/step.ts';
import { TEMPLATES } from '../templates/index.ts';
import { createSimulation } from './simulation.ts';
import { parseSimulationStep } from './steps.ts';
import { replayWhatIf } from './what-if.ts';

const bugfix = compile(TEMPLATES.bugfix);
const edit = { tool: 'edit', input: { file_path: 'a.py', old_string: 'a', new_string: 'b\nc' } };
const pytest = { tool: 'Bash', input: { command: 'pytest' } };

function fixed() {
  const simulation = createSimulation(bugfix);
  for (const step of [edit, { event: 'READY' }, edit, { event: 'DONE' }, pytest, { event: 'PASS' }])
    simulation.apply(step);
  return simulation;
}

function edited(state, changes) {
  const definition = structuredClone(TEMPLATES.bugfix);
  Object.assign(definition.states[state], changes);
  return compile(definition);
}

describe('a simulation', () => {
  it('keeps a log that replays to the same run', () => {
    const { entries, run } = fixed();
    expect(run.status).toBe('completed');
    expect(
      replay(
        bugfix,
        entries.map(({ input }) => input),
      ).at(-1).run,
    ).toEqual(run);
  });

  it('takes back a call together with its result', () => {
    const simulation = fixed();
    simulation.undo();
    simulation.undo();
    expect(simulation.apply({ event: 'PASS' })).toMatchObject({
      verdict: 'refused',
      state: 'testing',
      rule: 'guard',
    });
  });

  it('needs the required inputs, and takes answers, pauses and subagents', () => {
    const branches = { x: { initial: 'x', terminal: 'z' }, y: { initial: 'y', terminal: 'z' } };
    const states = {
      q: { ask: { question: 'Sure?', into: 'sure' }, always: [{ target: 'a' }] },
      a: { on: { GO: { fork: { branches, on_complete: 'z' } } } },
      x: { on: { GO: 'z' } },
      y: { on: { GO: 'z' } },
      z: { type: 'final' },
    };
    const simulation = createSimulation(
      compile({ initial: 'q', inputs: { n: { type: 'number', required: true } }, states }),
    );
    const steps = [
      { event: 'GO' },
      { inputs: { n: 1 } },
      { answer: 'yes' },
      { control: 'pause' },
      { control: 'resume' },
      { event: 'GO' },
      { claim: 'y', actor: 'sub' },
      { event: 'GO' },
      { event: 'GO', actor: 'sub' },
    ];
    expect(steps.map((step) => Object.values(simulation.apply(step)).slice(0, 3).join(' '))).toEqual([
      'refused q failed',
      'moved q waiting',
      'moved a active',
      'stayed a paused',
      'stayed a active',
      'moved x active',
      'moved y active',
      'moved y active',
      'moved z completed',
    ]);
  });

  it.each([
    [{ tool: 'Bash', event: 'GO' }, 'exactly one'],
    [{ tool: 'Bash', exitCode: 1 }, 'Did you mean "exit_code"'],
    [{ event: 'GO', expect: 'move' }, 'expect'],
    [{ event: 'GO', data: [] }, 'data'],
  ])('refuses the step %j', (step, cause) => {
    expect(parseSimulationStep(step).error).toContain(cause);
  });
});

describe('what if', () => {
  it('finds no difference under the same workflow', () => {
    expect(replayWhatIf(bugfix, fixed().entries)).toEqual({ changes: [], calls: 3 });
  });

  it('lists the calls that would get another verdict', () => {
    const { changes, diverged } = replayWhatIf(
      edited('implementing', { max_edit_lines: 1 }),
      fixed().entries,
    );
    expect(changes).toMatchObject([
      { state: 'implementing', before: { verdict: 'allow' }, after: { rule: 'max_edit_lines' } },
    ]);
    // Without its only edit, the fix can no longer finish.
    expect(diverged).toMatchObject({ state: 'testing', after: { rule: 'guard' } });
  });

  it('goes on past a call that would now need approval', () => {
    const found = replayWhatIf(edited('implementing', { approve_tools: ['Edit'] }), fixed().entries);
    expect(found).toMatchObject({ changes: [{ after: { verdict: 'pending' } }], calls: 3 });
  });

  it('stops at the first transition that differs', () => {
    const workflow = edited('planning', {
      on: { READY: { target: 'implementing', requires_approval: true } },
    });
    expect(replayWhatIf(workflow, fixed().entries)).toMatchObject({
      calls: 1,
      diverged: { index: 2, after: { verdict: 'pending' } },
    });
  });
});

describe('the cost report', () => {
  it('counts states, calls, moves and tools, and claims no figures for a model it has not seen', () => {
    expect(buildCostReport(bugfix, fixed().entries)).toMatchObject({
      reached: 4,
      skipped: 1,
      moves: { agent: 3, code: 0, person: 0 },
      total: { tool_calls: 2, denied_calls: 1, model_calls: null, prompt_tokens: null },
      tools: { all: 12, carried: 8.7 },
    });
  });

  it('adds up the tokens of each state', () => {
    const usage = [10, 20].map((tokens) => ({
      state: 'planning',
      prompt_tokens: tokens,
      completion_tokens: 1,
    }));
    const { states, total } = buildCostReport(bugfix, fixed().entries, [...usage, { state: 'testing' }]);
    const of = (name) => states.find(({ state }) => state === name);
    expect(of('planning')).toMatchObject({ model_calls: 2, prompt_tokens: 30, completion_tokens: 2 });
    expect(of('testing')).toMatchObject({ model_calls: 1, prompt_tokens: null });
    expect(total.model_calls).toBe(3);
  });
});

it('takes an edit that names only its file as a change of one line', () => {
  const simulation = createSimulation(bugfix);
  const named = (tool) => simulation.apply({ tool, input: { file_path: 'a.py' } });
  expect(named('Edit').rule).toBe('allowed_tools');
  simulation.apply({ event: 'READY' });
  expect([named('Edit').verdict, named('Write').verdict]).toEqual(['allow', 'allow']);
});
