import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { isWorkingState } from '../analysis/abilities.ts';
import { compile } from '../language/compile.ts';
import { listEdges } from '../language/edges.ts';
import { isFailureState } from '../language/failure.ts';
import { formatBriefing } from '../run/briefing.ts';
import { takeSnapshot } from '../run/take-snapshot.ts';
import { createSimulation } from '../simulate/simulation.ts';
import { findMismatch, parseSimulationStep } from '../simulate/steps.ts';
import { validate } from '../validate/validate.ts';
import { TEMPLATES } from './index.ts';

describe.each(Object.entries(TEMPLATES))('%s', (name, definition) => {
  const workflow = compile(definition);

  it('has no error and no warning', () => {
    expect(validate(definition).filter(({ severity }) => severity !== 'notice')).toEqual([]);
    expect(definition.id).toBe(name);
  });

  it('lets the agent give up in every state where it works', () => {
    const givesUp = ({ event, edge }) =>
      isFailureState(workflow, edge.target ?? edge, event) && !edge.guard && !edge.requires_approval;
    const stuck = Object.entries(definition.states).filter(
      ([, state]) => isWorkingState(state) && !listEdges(state).some(givesUp),
    );
    expect(stuck.map(([state]) => state)).toEqual([]);
  });

  it('goes through its script to the end', () => {
    const simulation = createSimulation(workflow);
    const lines = readFileSync(new URL(`${name}.jsonl`, import.meta.url), 'utf8').split('\n');
    for (const line of lines.filter((text) => text.startsWith('{'))) {
      const { step } = parseSimulationStep(JSON.parse(line));
      const result = simulation.apply(step);
      expect(findMismatch(step, result), `${line}\n${result.reason}`).toBeUndefined();
    }
    expect(simulation.run.status).toBe('completed');
  });
});

it.each([
  ['release', 'testing', 'SHIP', 'requires_approval', ['preparing', 'committing', 'testing', 'pushing']],
  ['release', 'testing', 'SHIP', 'guard', ['preparing', 'committing', 'testing', 'pushing']],
  [
    'returns-desk',
    'arranging_return',
    'REFUND',
    'requires_approval',
    ['looking_up', 'arranging_return', 'refunding'],
  ],
])('%s fails validation, with the path, when %s.%s loses its %s', (name, state, event, key, path) => {
  const definition = structuredClone(TEMPLATES[name]);
  definition.states[state].on[event][key] = null;
  const errors = validate(definition).filter(({ severity }) => severity === 'error');
  expect(errors.map(({ code }) => code)).toEqual(['broken_assertion']);
  expect(errors[0].trace.map((step) => step.state)).toEqual(path);
  expect(errors[0].message).toContain(`-${event}-> ${path.at(-1)}`);
});

it('names a few test commands in a refusal, and all of them in the briefing', () => {
  const workflow = compile(TEMPLATES.bugfix);
  const simulation = createSimulation(workflow, { state: 'testing' });
  const { commands } = TEMPLATES.bugfix.checks.tests;
  for (const step of [{ tool: 'Bash', input: { command: 'git push' } }, { event: 'PASS' }]) {
    const { reason } = simulation.apply(step);
    expect(reason).toContain(`or ${commands.length - 4} more (the get_state tool lists them all)`);
    expect(reason.length).toBeLessThan(700);
  }
  const view = takeSnapshot(workflow, simulation.run);
  expect(view.checks[0].commands).toEqual(commands);
  for (const command of commands) expect(formatBriefing(view)).toContain(`\`${command}\``);
});
