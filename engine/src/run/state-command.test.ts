import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { compile } from '../language/compile.ts';
import { createSimulation } from '../simulate/simulation.ts';
import { validate } from '../validate/validate.ts';
import { formatBriefing } from './briefing.ts';
import { renderStateCommand } from './state-command.ts';
import { takeSnapshot } from './take-snapshot.ts';

const define = (state = {}, command = {}) => ({
  initial: 'work',
  context: { name: "it's" },
  states: {
    work: {
      run_command: {
        command: 'grep -rq',
        args: ['name'],
        into: 'printed',
        exit_code_into: 'status',
        ...command,
      },
      on: { GIVE_UP: 'failed' },
      always: [{ target: 'found', guard: { field: 'status', op: 'eq', value: 0 } }, { target: 'work' }],
      ...state,
    },
    found: { type: 'final' },
    failed: { type: 'final' },
  },
});
const COMMAND = String.raw`grep -rq 'it'\''s'`;
const bash = (command, exit_code = 0) => ({ tool: 'Bash', input: { command }, exit_code });

describe('a state with run_command', () => {
  it('tells the agent the whole command, and stores its output and exit code', () => {
    const workflow = compile(define());
    const simulation = createSimulation(workflow);
    expect(formatBriefing(takeSnapshot(workflow, simulation.run))).toContain(COMMAND);
    simulation.apply(bash(COMMAND));
    expect(simulation.apply({ event: 'DONE', data: { output: 'text' } }).state).toBe('found');
    expect(simulation.run.frame.context).toEqual({ name: "it's", printed: 'text', status: 0 });
  });

  it('believes no claim, no other command and no run from an earlier visit', () => {
    const simulation = createSimulation(compile(define()));
    const claim = () => simulation.apply({ event: 'DONE', data: { status: 0, name: 'other' } });
    simulation.apply(bash(`${COMMAND} || true`));
    expect(claim()).toMatchObject({ verdict: 'refused', reason: expect.stringContaining('has not run') });
    simulation.apply(bash(COMMAND, 1));
    expect(claim()).toMatchObject({ verdict: 'moved', state: 'work' });
    expect(simulation.run.frame.context).toMatchObject({ name: "it's", status: 1 });
    expect(claim().verdict).toBe('refused');
    expect(simulation.apply({ event: 'GIVE_UP' }).state).toBe('failed');
  });

  it('lets no other command change anything', () => {
    const simulation = createSimulation(compile(define()));
    expect(['cat notes', 'touch notes'].map((command) => simulation.apply(bash(command)).verdict)).toEqual([
      'allow',
      'deny',
    ]);
  });

  it("is judged by the state's rules", () => {
    const simulation = createSimulation(compile(define({ allowed_tools: [] })));
    expect(simulation.apply(bash(COMMAND)).verdict).toBe('deny');
  });

  it.each([
    ["'; echo no; '"],
    ['$(echo no) `echo no` *\n"two" \\'],
    [''],
    [{ a: [1] }, '{"a":[1]}'],
    [null, ''],
  ])('passes %j to Bash as one word', (value, expected = value) => {
    const command = renderStateCommand({ command: "printf '[%s]'", args: ['value'] }, { value });
    expect(String(execFileSync('bash', ['-c', command]))).toBe(`[${expected}]`);
  });

  it.each([
    [{}, {}, []],
    [{ output: {} }, {}, ['bad_command']],
    [{ always: null, on: { NEXT: 'found', GIVE_UP: 'failed' } }, {}, ['bad_command']],
    [{}, { command: 'echo "' }, ['bad_command']],
    [{}, { command: 'echo # note' }, ['bad_command']],
    [{}, { command: 'echo;' }, ['bad_command']],
    [{}, { arg: ['name'], args: null, exit_code_int: 'x' }, ['near_miss_key']],
    [{ allowed_tools: [] }, {}, ['refused_command']],
  ])('validates %j with %j', (state, command, codes) => {
    const findings = validate(define(state, command)).filter(({ severity }) => severity !== 'notice');
    expect([...new Set(findings.map(({ code }) => code))]).toEqual(codes);
  });
});
