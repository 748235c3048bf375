import { expect, it } from 'vitest';
import { compile } from '../language/compile.ts';
import { createSimulation } from '../simulate/simulation.ts';
import { replayWhatIf } from '../simulate/what-if.ts';
import { hasErrors } from '../validate/findings.ts';
import { validate } from '../validate/validate.ts';
import { allowCall } from './allow-call.ts';
import { draftWorkflow } from './draft-workflow.ts';
import { listRecordedCalls } from './recorded-calls.ts';

const bash = (command) => ({ tool: 'Bash', input: { command } });
const read = (file_path) => ({ tool: 'Read', input: { file_path } });
const edit = (file_path, lines = 1) => ({
  tool: 'Edit',
  input: { file_path, old_string: 'a', new_string: 'b\n'.repeat(lines) },
});
const oneState = (state, meta = {}) => ({
  initial: 'work',
  meta,
  states: { work: { ...state, on: { DONE: 'end' } }, end: { type: 'final' } },
});

function record(definition, script) {
  const workflow = compile(definition);
  const simulation = createSimulation(workflow);
  for (const step of script) simulation.apply(step);
  return { workflow, steps: simulation.entries };
}

function listVerdicts(definition, script) {
  const simulation = createSimulation(compile(definition));
  return script.map((step) => simulation.apply(step).verdict);
}

function allowAll(state, script) {
  const run = record(oneState(state), script);
  return listRecordedCalls(run).reduce(
    (workflow, call) => workflow && allowCall(workflow, {}, call, 'exact'),
    run.workflow,
  )?.definition;
}

const READING = { allowed_tools: ['Read'] };
const TESTING = { allowed_tools: ['Read', 'Bash'], allowed_commands: ['npm test'] };

it.each([
  [READING, [{ tool: 'WebFetch' }], { allowed_tools: ['Read', 'WebFetch'] }, { tool: 'WebSearch' }],
  [
    READING,
    [edit('docs/a.md')],
    { allowed_tools: ['Read', 'Edit'], allowed_paths: ['docs/a.md'] },
    edit('src/a.ts'),
  ],
  [READING, [bash('npm run lint')], { allowed_commands: ['npm run lint'] }, bash('npm run deploy')],
  [
    { allowed_tools: ['Read', 'Bash'] },
    [edit('a.md')],
    { allowed_tools: ['Read', 'Bash', 'Edit'], allowed_paths: ['a.md'], shell: 'run' },
    bash('npm install'),
  ],
  [
    { allowed_tools: ['Read', 'Bash'] },
    [bash('git push origin topic')],
    { extra_commands: ['git push origin topic'] },
    bash('git push origin main'),
  ],
  [
    { allowed_tools: [] },
    [bash('make docs')],
    { shell: 'read', allowed_commands: ['make docs'] },
    bash('cat a.ts'),
  ],
  [
    TESTING,
    [bash('cd web && npm run lint && ls && cargo build')],
    { allowed_commands: ['npm test', 'npm run lint', 'cargo build'] },
    bash('cargo run'),
  ],
  [
    TESTING,
    [bash('git commit -m "Fix the sum"')],
    { allowed_commands: ['npm test', 'git commit -m'] },
    bash('git push'),
  ],
  [
    TESTING,
    [bash('python -c "print(1); print(2)"')],
    { allowed_commands: ['npm test', "python -c 'print(1); print(2)'"] },
    bash('python -c "import os"'),
  ],
  [
    { blocked_commands: ['git push', 'curl'] },
    [bash('curl localhost')],
    { blocked_commands: ['git push'] },
    bash('git push'),
  ],
  [
    { blocked_paths: ['**/*.lock'] },
    [edit('web/a.lock')],
    { blocked_paths: ['**/*.lock', '!web/a.lock'] },
    edit('b.lock'),
  ],
  [
    { allowed_paths: ['src/**'] },
    [edit('app/[id]/a.ts')],
    { allowed_paths: ['src/**', 'app/\\[id\\]/a.ts'] },
    edit('app/i/a.ts'),
  ],
  [TESTING, [bash('rm *.log')], { allowed_commands: ['npm test', 'rm *.log'] }, bash('rm -r src')],
  [
    READING,
    [bash('echo done > notes.md')],
    { shell: 'any', allowed_paths: ['notes.md'] },
    bash('echo x > src/a.ts'),
  ],
  [
    { disallowed_tools: ['Edit', 'Write', 'WebFetch'], shell: 'read' },
    [edit('a.md')],
    { disallowed_tools: ['WebFetch'], allowed_paths: ['a.md'] },
    edit('b.md'),
  ],
  [{ max_edit_lines: 5 }, [edit('a', 12)], { max_edit_lines: 12 }, edit('a', 13)],
  [{ max_iterations: 1 }, [read('a'), read('b'), read('c')], { max_iterations: 3 }, read('d')],
  [{ max_files_per_state: 1 }, [edit('a'), edit('b'), edit('c')], { max_files_per_state: 3 }, edit('d')],
])('widens %j just enough for %j', (state, script, change, neighbour) => {
  const widened = allowAll(state, script);
  expect(widened).toEqual(oneState({ ...state, ...change }));
  expect(listVerdicts(widened, [...script, neighbour])).toEqual([...script.map(() => 'allow'), 'deny']);
});

it.each([edit('.claude/settings.json'), edit('/etc/hosts')])('offers no change for %j', (call) =>
  expect(allowAll({ allowed_tools: ['Edit'] }, [call])).toBeUndefined(),
);

it('drafts phases from five watched runs, which allow them and no edit while exploring', () => {
  const runs = [
    [read('src/a.ts'), bash('git log -3'), edit('src/a.ts', 30), bash('npm test')],
    [
      bash('npm test -- a.test.ts'),
      read('src/b.ts'),
      edit('src/b.ts'),
      bash('npm test'),
      edit('test/b.ts'),
      bash('npm test | tail -5'),
    ],
    [
      { tool: 'WebFetch' },
      bash('sed -i s/a/b/ README.md'),
      bash('npm run lint'),
      bash('git commit -am "Fix it"'),
    ],
    [read('a'), bash('grep -r x src')],
    [edit('src/c.ts'), bash('npm install left-pad'), edit('src/d.ts'), bash('git push origin topic')],
  ].map((script) => record(oneState(READING, { mode: 'observe' }), script));
  const { definition, refusals } = draftWorkflow(runs);

  expect([hasErrors(validate(definition)), refusals]).toEqual([false, []]);
  expect(Object.keys(definition.states)).toEqual([
    'exploring',
    'implementing',
    'verifying',
    'done',
    'blocked',
  ]);
  const expected = [
    [edit('src/a.ts'), 'deny'],
    [bash('sed -i s/a/b/ README.md'), 'deny'],
    [bash('npm test'), 'allow'],
    [{ event: 'READY' }, 'moved'],
    [edit('src/new.ts', 40), 'allow'],
    [edit('src/new.ts', 400), 'deny'],
    [edit('deploy/prod.yml'), 'deny'],
    [{ event: 'IMPLEMENTED' }, 'moved'],
    [bash('git commit -m other'), 'allow'],
    [bash('git push --force'), 'deny'],
  ];
  expect(
    listVerdicts(
      definition,
      expected.map(([step]) => step),
    ),
  ).toEqual(expected.map(([, verdict]) => verdict));
});

it('keeps the states that the runs went through, and leaves refused calls refused', () => {
  const definition = {
    initial: 'plan',
    states: {
      plan: { blocked_commands: ['curl'], on: { GO: 'build' } },
      build: { on: { DONE: 'end' } },
      end: { type: 'final' },
    },
  };
  const run = record(definition, [
    read('a'),
    bash('curl localhost'),
    { event: 'GO' },
    edit('src/a.ts'),
    { event: 'DONE' },
  ]);
  const draft = draftWorkflow([run]).definition;
  expect(replayWhatIf(compile(draft), run.steps)).toEqual({ changes: [], calls: 3 });
  expect(listVerdicts(draft, [edit('src/a.ts')])).toEqual(['deny']);
});

it('opens the whole shell of a drafted state for a redirect, and for nothing less', () => {
  const script = [bash('$PAGER notes'), bash('cat > src/a.py <<END\nx\nEND'), bash('make')];
  const { definition, refusals } = draftWorkflow([record(oneState({}, { mode: 'observe' }), script)]);
  expect(refusals).toMatchObject([{ action: { command: '$PAGER notes' } }]);
  expect(
    listVerdicts(definition, [
      script[1],
      bash('git push'),
      { event: 'READY' },
      script[1],
      bash('echo x > deploy/a.yml'),
    ]),
  ).toEqual(['deny', 'deny', 'moved', 'allow', 'deny']);
});

it('says what it cannot allow, and drafts nothing from nothing', () => {
  expect(draftWorkflow([record(oneState({}), [edit('/etc/hosts')])]).refusals).toMatchObject([
    { action: { edits: [{ path: '/etc/hosts' }] } },
  ]);
  expect(draftWorkflow([record(oneState({}), [])])).toBeUndefined();
});
