import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { compile, listWorkflows } from '../language/compile.ts';
import { getCheckResult } from '../rules/evidence.ts';
import { play, randomIntents, sampling } from '../testing/runs.ts';
import { CHECKS, randomWorkflow } from '../testing/workflows.ts';
import { isEnforcing } from './run.ts';
import { replay, step } from './step.ts';
import { takeSnapshot } from './take-snapshot.ts';

const roundTrip = (value) => JSON.parse(JSON.stringify(value));
let runs;
let steps;

beforeAll(() => {
  const cases = fc.sample(fc.tuple(randomWorkflow, randomIntents, randomIntents), sampling(200));
  runs = cases.flatMap(([{ definition, children }, ...intents]) => {
    const workflow = compile(definition, children);
    return intents.map((each) => ({ workflow, entries: play(workflow, each) }));
  });
  steps = runs.flatMap(({ workflow, entries }) => entries.slice(1).map((entry) => ({ workflow, ...entry })));
});

it('is tried on runs that fork, invoke, are interrupted, ask, check and wait for approval', () => {
  const events = steps.flatMap((entry) => entry.events);
  for (const type of ['joined', 'returned', 'asked', 'checked', 'approval_closed', 'finished'])
    expect(events.filter((event) => event.type === type).length, type).toBeGreaterThan(10);
  expect(events.filter(({ interrupt }) => interrupt).length).toBeGreaterThan(10);
});

it('changes nothing when it refuses', () => {
  for (const { before, run, outcome, events } of steps)
    if (outcome.verdict === 'deny' || outcome.verdict === 'refused')
      expect([run === before, events]).toEqual([true, []]);
});

it('never meets a fault of its own, and can show every run that it makes', () => {
  expect(
    steps.filter(({ outcome }) => outcome.rule === 'internal').map(({ outcome }) => outcome.reason),
  ).toEqual([]);
  for (const { workflow, run, before, input } of steps)
    if (run !== before) expect(takeSnapshot(workflow, run, input.actor).status).toBe(run.status);
});

it('answers an input of any shape without throwing', () => {
  const damaged = fc.tuple(fc.nat(steps.length - 1), fc.nat(), fc.anything());
  const property = fc.property(damaged, ([index, field, value]) => {
    const { workflow, before, input } = steps[index];
    const keys = Object.keys(input);
    expect(
      step(workflow, before, { ...input, [keys[field % keys.length]]: value }).outcome.verdict,
    ).toBeTruthy();
    expect(step(workflow, before, value).run).toBe(before);
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});

it('takes a gated edge only on the approval that was asked for', () => {
  let approved = 0;
  for (const { workflow, before, input, events } of steps) {
    const move = events.find(({ type }) => ['entered', 'forked', 'invoked'].includes(type));
    if (!move) continue;
    const home = listWorkflows(workflow).find(({ scope }) => scope === (move.workflow ?? ''));
    const state = home.states.get(move.from ?? move.state);
    const edges = [...state.events.values()].flat();
    if (input.type === 'transition' && move.by !== 'code') {
      const kind = { entered: 'target', forked: 'fork', invoked: 'invoke' }[move.type];
      const leadsThere = (target) =>
        kind !== 'target' ||
        [move.state, '$return'].includes(target) ||
        home.states.get(target).definition.on_max_visits;
      const open = edges.some(
        (edge) => !edge.approval && edge.move.kind === kind && leadsThere(edge.move.target),
      );
      const { safe_next: safe } = state.definition;
      const safely =
        safe && leadsThere(safe) && !edges.some((edge) => edge.approval && edge.move.target === safe);
      expect(Boolean(open || safely)).toBe(true);
    } else if (input.type === 'decision' && move.event !== '$rejected' && move.by !== 'code') {
      expect([input.decision, input.approval]).toEqual(['approved', before.pending.number]);
      expect(state.name).toBe(before.pending.state);
      approved++;
    }
  }
  expect(approved).toBeGreaterThan(10);
});

it('knows a check to pass only from its own exit status, with no change since it began', () => {
  let passes = 0;
  for (const { entries } of runs) {
    const calls = new Map();
    const provedAt = new Map();
    let changedAt = -1;
    for (const [index, { before, input, outcome, run }] of entries.entries()) {
      if (input.type === 'action' && outcome.verdict === 'allow' && isEnforcing(before)) {
        const { edits, command } = input.action;
        const changes = Boolean(edits) || command === 'touch app.py';
        calls.set(input.call, { index, command, changes });
        if (changes) changedAt = index;
      }
      if (input.type === 'resume' && before.status === 'paused') changedAt = index;
      const call = input.type === 'result' && input.status !== 'background' && calls.get(input.call);
      if (call && before.calls.some(({ id, closed }) => id === input.call && !closed)) {
        if (call.changes) changedAt = index;
        if (input.exitCode === 0)
          provedAt.set(call.command, Math.max(call.index, provedAt.get(call.command) ?? -1));
      }
      for (const [check, { commands }] of Object.entries(CHECKS))
        for (const scope of ['', 'leaf'].filter(
          (one) => getCheckResult(run, { scope: one, check }) === 'pass',
        )) {
          expect(provedAt.get(commands[0]), `${scope} ${check}`).toBeGreaterThan(changedAt);
          passes++;
        }
    }
  }
  expect(passes).toBeGreaterThan(100);
});

it('keeps claims of evidence out of every context', () => {
  for (const { workflow, run, before, input } of steps)
    if (run !== before)
      expect(Object.keys(takeSnapshot(workflow, run, input.actor).context).join()).not.toContain('observed');
});

it('gives the same run from the log, and from each stored run', () => {
  for (const { workflow, entries } of runs) {
    const replayed = replay(workflow, roundTrip(entries.map(({ input }) => input)));
    expect(JSON.stringify(replayed.at(-1).run)).toBe(JSON.stringify(entries.at(-1).run));
  }
  for (const { workflow, before, input, run, outcome, events } of steps.filter(
    (entry) => entry.run !== entry.before,
  ))
    expect(roundTrip(step(workflow, roundTrip(before), input))).toEqual(roundTrip({ run, outcome, events }));
});
