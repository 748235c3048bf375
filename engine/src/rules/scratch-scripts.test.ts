import { describe as suite, expect, it } from 'vitest';
import { describe } from '../calls/describe.ts';
import { PLACE } from '../run/testing/session.ts';
import { TEMPLATES } from '../templates/index.ts';
import { observedSession, report, working } from '../tree/testing/disk.ts';

const writeAndRun = (path, code = 'print(1)') => `cat > ${path} <<'EOF'\n${code}\nEOF\npython ${path}`;
let calls = 0;

/** Makes a call while `path` does not exist, and then writes it. The disk takes a name with "new" in it for added. */
function create(agent, path, call = { tool: 'Bash', input: { command: writeAndRun(path) } }) {
  const real = `${PLACE.root}/${path}`;
  const action = describe(call, {
    ...PLACE,
    files: { [real]: { real, exists: false } },
    project: { absent: [real] },
  });
  const id = `create-${++calls}`;
  const outcome = agent.input({ type: 'action', call: id, action, trees: [agent.disk.observe()] });
  if (outcome.verdict !== 'allow') return outcome;
  agent.disk.write(path, 'line\n'.repeat(40));
  agent.input({ type: 'result', call: id, status: 'done', exitCode: 0, trees: [agent.disk.observe()] });
  return outcome;
}

suite('a scratch script in the project', () => {
  it.each(['reproduce_new.py', 'debug_new.js', 'test_new.py', 'pkg/repro_new.py'])(
    'may be %s in planning',
    (path) => {
      const agent = observedSession(TEMPLATES.bugfix);
      expect(create(agent, path)).toMatchObject({
        verdict: 'allow',
        notes: [expect.stringContaining(`Delete ${path}`)],
      });
      expect(agent.bash(writeAndRun(path)).verdict).toBe('allow');
      expect(agent.bash(`rm -f ${path}`).verdict).toBe('allow');
      expect(agent.send('READY').verdict).toBe('moved');
    },
  );

  it('may be a Go test in its package', () =>
    expect(create(observedSession(TEMPLATES.bugfix), 'pkg/new_probe_test.go').verdict).toBe('allow'));

  it('may come from the Write tool', () => {
    const input = { file_path: `${PLACE.root}/repro_new.py`, content: 'line\n'.repeat(40) };
    expect(create(observedSession(TEMPLATES.bugfix), 'repro_new.py', { tool: 'Write', input }).verdict).toBe(
      'allow',
    );
  });

  it.each([
    'calc.py',
    'conftest.py',
    'pytest.py',
    'vitest.config.ts',
    'pkg/debug.py',
    'debug.go',
    'repro.json',
  ])('may not be %s', (path) => expect(create(observedSession(TEMPLATES.bugfix), path).verdict).toBe('deny'));

  it('may not replace or delete a file that was there', () => {
    const agent = observedSession(TEMPLATES.bugfix);
    for (const command of [writeAndRun('test_calc.py'), 'rm repro.py'])
      expect(agent.bash(command).verdict).toBe('deny');
  });

  it('may not plainly edit other files', () => {
    const command = writeAndRun('repro_new.py', "open('calc.py', 'w')");
    expect(
      create(observedSession(TEMPLATES.bugfix), 'repro_new.py', { tool: 'Bash', input: { command } }).verdict,
    ).toBe('deny');
  });

  it.each([
    { allowed_tools: ['Read'] },
    { allowed_tools: ['Read'], allow_checks: true },
    { allowed_tools: ['Read'], allow_scripts: true, allowed_paths: ['docs/**'] },
  ])('is refused in the state %j', (state) =>
    expect(create(working(state), 'repro_new.py').verdict).toBe('deny'),
  );

  it('counts against no limit, and as no fix', () => {
    const agent = observedSession(TEMPLATES.bugfix);
    agent.send('READY');
    create(agent, 'repro_new.py');
    agent.send('DONE');
    agent.test(report(3));
    expect(agent.run.evidence[0].beforeEdits).toBe(true);
    expect(agent.send('PASS').verdict).toBe('refused');
    agent.send('FAIL_TEST');
    create(agent, 'debug_new.py');
    for (const path of ['a.py', 'b.py', 'c.py']) expect(agent.edit(path).verdict).toBe('allow');
  });

  it('is among the files that a pass is about, since the code could import it', () => {
    const agent = working({ allow_scripts: true });
    create(agent, 'repro_new.py');
    agent.test(report(3));
    agent.bash('rm repro_new.py', { does: () => agent.disk.restore('repro_new.py') });
    expect(agent.send('PASS').verdict).toBe('refused');
  });
});
