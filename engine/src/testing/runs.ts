import fc from 'fast-check';
import { start, step } from '../run/step.ts';
import { createSimulatedAction } from '../simulate/calls.ts';
import { changeFiles, observeDisk, UNCHANGED_DISK, undoViolations } from '../simulate/disk.ts';
import { EVENTS } from './workflows.ts';

const bash = (command) => createSimulatedAction('Bash', { command });
const edit = (file_path) => createSimulatedAction('Edit', { file_path, old_string: 'a', new_string: 'b' });

const CHECK_ACTIONS = [bash('pytest'), bash('pytest'), bash('npm run lint')];
const OTHER_ACTIONS = [
  edit('app.py'),
  edit('schema.sql'),
  edit('schema.sql'),
  createSimulatedAction('Write', { file_path: 'new.py', content: 'x' }),
  createSimulatedAction('Read', { file_path: 'app.py' }),
  createSimulatedAction('mcp__shop__refund', { order: 1 }),
  createSimulatedAction('mcp__box__exec', { command: 'git push' }),
  createSimulatedAction('mcp__box__exec', { command: 'git checkout -b x' }),
  bash('git push'),
  bash('touch app.py'),
  bash('pytest || true'),
  bash('ls'),
  bash('python gen.py'),
  bash('statewright undo'),
];

const DATA = [
  undefined,
  { n: 1 },
  { n: 1 },
  { n: 2 },
  { observed: { tests: 'pass', lint: 'pass' } },
  { 'observed.tests': 'pass', n: 1 },
  JSON.parse('{"__proto__": {"observed": {"tests": "pass"}}}'),
];

const pick = (values) => fc.constantFrom(...values);
const input = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const exitCode = pick([0, 0, 0, 1]);
const status = pick(['done', 'done', 'done', 'done', 'failed', 'background']);
/** What a call turns out to have changed, whatever its words said. It counts only in a run whose files are watched. */
const changes = pick([
  [],
  [],
  [],
  [{ path: 'app.py' }],
  [{ path: 'schema.sql' }],
  [{ path: 'test_app.py', weakens: 'skipped' }],
]);
const result = fc.record({ status, exitCode, changes });
/** Most calls end at once. The others stay open, and may overlap with what follows. */
const call = (actions) => input('action', { action: pick(actions), end: fc.option(result, { freq: 4 }) });

const intent = fc.oneof(
  {
    weight: 12,
    arbitrary: input('transition', { event: pick([...EVENTS, 'GO', 'OK', 'HUH']), data: pick(DATA) }),
  },
  { weight: 6, arbitrary: call(CHECK_ACTIONS) },
  { weight: 8, arbitrary: call(OTHER_ACTIONS) },
  { weight: 2, arbitrary: input('result', { which: fc.nat(3), status, exitCode }) },
  {
    weight: 7,
    arbitrary: input('decision', {
      decision: pick(['approved', 'approved', 'approved', 'rejected', 'expired']),
      context: pick(DATA),
    }),
  },
  { weight: 2, arbitrary: input('answer', { answer: pick([1, 'yes']) }) },
  { weight: 2, arbitrary: input('claim', { branch: pick(['one', 'two']) }) },
  { weight: 1, arbitrary: input('transition', { event: pick(['$withdraw', 'BRANCH_DONE:one', 'b']) }) },
  { weight: 1, arbitrary: pick(['pause', 'resume', 'resume', 'prompt']).map((type) => ({ type })) },
);

/** What an agent, its subagents and a reviewer might try, in any order. `play` turns these into inputs. */
export const randomIntents = fc.array(
  fc
    .tuple(intent, pick(['main', 'main', 'main', 'sub-1', 'sub-2']))
    .map(([fields, actor]) => ({ ...fields, actor })),
  { minLength: 30, maxLength: 90, size: 'max' },
);

/** Runs the intents through the real `step`. Each entry has the run `before` it, its `input` and what `step` returned. */
export function play(workflow, intents, { watch = false } = {}) {
  const first = { type: 'start', at: 0, actor: 'main' };
  const entries = [{ input: first, ...start(workflow, first) }];
  if (entries[0].outcome.verdict === 'refused') return [];
  const open = [];
  let disk = UNCHANGED_DISK;
  const send = ({ changes = [], ...fields }) => {
    const before = entries.at(-1).run;
    const call = before.calls.find(({ id }) => id === fields.call);
    if (call?.watch?.kind === 'undo') disk = undoViolations(disk, before.checkouts[0], () => UNCHANGED_DISK);
    else if (call?.watch) disk = changeFiles(disk, call.files?.map((path) => ({ path })) ?? changes, call.id);
    const observes = watch && ['tree', 'action', 'result', 'transition'].includes(fields.type);
    const trees = observes ? [observeDisk(disk, UNCHANGED_DISK)] : undefined;
    const input = JSON.parse(JSON.stringify({ ...fields, trees, at: entries.length }));
    entries.push({ before, input, ...step(workflow, before, input) });
    return entries.at(-1).outcome;
  };
  if (watch) send({ type: 'tree', actor: 'main' });
  for (const { end, which, ...fields } of intents) {
    const { run } = entries.at(-1);
    if (fields.type === 'action') {
      const call = `call-${entries.length}`;
      if (send({ ...fields, call }).verdict !== 'allow') continue;
      if (end) send({ type: 'result', actor: fields.actor, call, ...end });
      else open.unshift({ call, actor: fields.actor });
    } else if (fields.type === 'result') send({ ...fields, call: 'unknown', ...open[which] });
    else if (fields.type === 'decision') send({ ...fields, approval: run.pending?.number ?? run.approvals });
    else send(fields);
  }
  return entries;
}

/** Seeded, so that a failure repeats. Set SEED and RUNS to search further. */
export const sampling = (runs) => ({
  seed: Number(process.env.SEED ?? 1),
  numRuns: Number(process.env.RUNS ?? runs),
});
