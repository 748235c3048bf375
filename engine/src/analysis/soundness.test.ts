import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compile } from '../language/compile.ts';
import { getCheckResult } from '../rules/evidence.ts';
import { isEnforcing, isFinished } from '../run/run.ts';
import { play, randomIntents, sampling } from '../testing/runs.ts';
import { randomWorkflow } from '../testing/workflows.ts';
import { Claim, findDefiningWorkflows } from './claims.ts';
import { proveClaim } from './prover.ts';

const SUBJECTS = [
  { kind: 'tool', name: 'mcp__shop__refund' },
  { kind: 'tool', name: 'Edit' },
  { kind: 'tool', name: 'Read' },
  { kind: 'command', name: 'git push' },
  ...['b', '__proto__', 'y', 'd', 'handler', 'done', 'failed'].map((name) => ({ kind: 'state', name })),
];
const PREREQUISITES = [
  ...['GO', 'OK'].map((name) => ({ kind: 'approval', name })),
  { kind: 'check', name: 'tests' },
  ...['b', 'x', 'c', 'joined'].map((name) => ({ kind: 'state', name })),
];

/** Watches a real run. Says whether the subject came up in it, and whether it did so too early. */
function watch(workflow, subject, after, entries) {
  const enters = (event, named) =>
    named.kind === 'state' &&
    event.type === 'entered' &&
    event.state === named.name &&
    findDefiningWorkflows(workflow, named).some(({ scope }) => scope === (event.workflow ?? ''));
  let met = false;
  let happened = false;
  let rerun;
  for (const { before, input, outcome, events, run } of entries) {
    if (before && isFinished(before)) break;
    if (input.type === 'action' && outcome.verdict === 'allow' && isEnforcing(before)) {
      const { tool, command } = input.action;
      const isSubject = subject.name === (subject.kind === 'tool' ? tool : command);
      if (isSubject && !met) return 'broken';
      happened ||= isSubject;
      // A proof leaves out the asserted command itself and undo, as docs/validation.md says.
      const isCovered = command !== subject.name && command !== 'statewright undo';
      if (after.kind === 'check' && run.changes > before.changes && isCovered) met = false;
      if (met && command === 'pytest') rerun = input.call;
    }
    if (after.kind === 'check') {
      if (
        input.type === 'result' &&
        input.call === rerun &&
        getCheckResult(run, { scope: '', check: 'tests' }) === 'fail'
      )
        met = false;
      if (getCheckResult(run, { scope: '', check: 'tests' }) === 'pass')
        [met, rerun] = [true, input.type === 'action' ? rerun : undefined];
    }
    for (const event of events) {
      if (enters(event, subject) && !met) return 'broken';
      happened ||= enters(event, subject);
      const approved = event.type === 'approval_closed' && event.end === 'approved';
      met ||=
        enters(event, after) ||
        (after.kind === 'approval' && approved && event.approval.event === after.name);
    }
  }
  return happened ? 'kept' : 'idle';
}

it('proves nothing that a run through step breaks', { timeout: 600_000 }, () => {
  const kept = { approval: 0, check: 0, state: 0 };
  let caught = 0;
  const runs = fc.array(randomIntents, { minLength: 6, maxLength: 6 });
  const property = fc.property(randomWorkflow, runs, ({ definition, children }, intents) => {
    const workflow = compile(definition, children);
    const played = intents.map((each, index) => play(workflow, each, { watch: index % 2 === 1 }));
    for (const subject of SUBJECTS)
      for (const after of PREREQUISITES) {
        const seen = played.map((entries) => watch(workflow, subject, after, entries));
        if (seen.every((result) => result === 'idle')) continue;
        const { result } = proveClaim(workflow, new Claim(workflow, subject, after), { left: 100_000 });
        if (result === 'proved') {
          expect(seen, JSON.stringify({ subject, after })).not.toContain('broken');
          kept[after.kind]++;
        } else if (seen.includes('broken')) caught++;
      }
  });
  fc.assert(property, { ...sampling(120), endOnFailure: true });
  // The property says nothing unless runs really come to what was proved, and really break what was not.
  expect(Math.min(caught, ...Object.values(kept))).toBeGreaterThan(5);
});
