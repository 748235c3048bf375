import { describe } from '../../calls/describe.ts';
import { PLACE, session } from '../../run/testing/session.ts';

export const report = (passed, failures = [], more = {}) => ({
  runner: 'pytest',
  end: 'finished',
  passed,
  failed: failures.length,
  skipped: 0,
  failures,
  ...more,
});

/** A checkout in memory. `files` holds the text of each file that differs from the start. */
function createDisk(root) {
  const files = new Map();
  const disk = {
    root,
    weakened: [],
    problem: undefined,
    write: (path, text = 'new') => void files.set(path, text),
    restore: (path) => void files.delete(path),
    observe() {
      if (disk.problem) return { root, id: '', problem: disk.problem };
      const changed = [...files].map(([path, text]) => ({
        path,
        status: path.includes('new') ? 'added' : 'modified',
        version: text,
        added: text.split('\n').length,
        removed: 0,
        ...(path.includes('test') && { role: 'test' }),
      }));
      const id = JSON.stringify([...files].sort());
      return { root, id, changes: { since: '[]', files: changed, weakened: disk.weakened } };
    },
  };
  return disk;
}

/** A session whose every input carries the tree, as the local layer's do. */
export function observedSession(definition, { worktree, ...options } = {}) {
  const agent = session(definition, options);
  const disks = [PLACE.root, ...(worktree ? [worktree] : [])].map(createDisk);
  const send = (input) => agent.input({ ...input, trees: disks.map((disk) => disk.observe()) });
  let calls = 0;

  function begin(tool, input, cwd = PLACE.root) {
    const files = input.file_path
      ? { [input.file_path]: { real: input.file_path, exists: true, lines: 1 } }
      : {};
    const action = describe({ tool, input }, { ...PLACE, cwd, files, worktrees: worktree && [worktree] });
    const call = `observed-${++calls}`;
    const outcome = send({ type: 'action', call, action });
    return { outcome, end: (result = {}) => send({ type: 'result', call, status: 'done', ...result }) };
  }
  function call(tool, input, { does, cwd, ...result }) {
    const { outcome, end } = begin(tool, input, cwd);
    if (outcome.verdict !== 'allow') return outcome;
    does?.();
    return { ...outcome, notes: [...outcome.notes, ...end(result).notes] };
  }

  send({ type: 'tree' });
  const transition = agent.send;
  return Object.assign(agent, {
    disk: disks[0],
    other: disks[1],
    begin,
    look: () => send({ type: 'tree' }),
    edit: (path, text = 'new', disk = disks[0]) =>
      call(
        'Edit',
        { file_path: `${disk.root}/${path}`, old_string: 'a', new_string: text },
        { does: () => disk.write(path, text) },
      ),
    bash: (command, result = {}) => call('Bash', { command }, { exitCode: 0, ...result }),
    test: (tests, command = 'pytest', more = {}) =>
      call('Bash', { command }, { tests, exitCode: tests.failed > 0 ? 1 : 0, ...more }),
    send(event, data) {
      send({ type: 'tree' });
      return transition(event, data);
    },
    stop: (more) => send({ type: 'turn_end', ...more }),
    prompt: () => send({ type: 'prompt' }),
  });
}

export const CHECKED = {
  checks: { tests: { commands: ['pytest', 'python -m pytest', 'node --test', 'make test'] } },
  guards: { green: { field: 'observed.tests', op: 'eq', value: 'pass' } },
};

/** One working state, from which PASS finishes once the tests pass. */
export const working = (fields = {}, top = {}, options = {}) =>
  observedSession(
    {
      initial: 'work',
      ...CHECKED,
      states: {
        work: {
          on: { PASS: { target: 'done', guard: 'green' }, AGAIN: 'work', BLOCKED: 'blocked' },
          ...fields,
        },
        done: { type: 'final' },
        blocked: { type: 'final' },
      },
      ...top,
    },
    options,
  );
