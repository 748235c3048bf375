import { describe, expect, it } from 'vitest';
import { inState, lines } from '../run/testing/session.ts';

const missing = (path) => ({ facts: { files: { [path]: { real: path, exists: false } } } });

describe('tool lists', () => {
  it.each([
    [{}, 'mcp__any__thing', 'allow'],
    [{ allowed_tools: [] }, 'Read', 'deny'],
    [{ allowed_tools: ['read_file'] }, 'Grep', 'allow'],
    [{ allowed_tools: ['READ'] }, 'WebFetch', 'deny'],
    [{ allowed_tools: ['mcp__github__get_*'] }, 'mcp__GitHub__get_issue', 'allow'],
    [{ allowed_tools: ['mcp__github__get_*'] }, 'mcp__github__merge', 'deny'],
    [{ allowed_tools: ['*'], disallowed_tools: ['web_fetch'] }, 'WebFetch', 'deny'],
    [{ allowed_tools: [] }, 'statewright_transition', 'allow'],
    [{ allowed_tools: [] }, 'mcp__other__statewright_transition', 'deny'],
    [{ allowed_tools: [] }, 'TodoWrite', 'allow'],
    [{ allowed_tools: [] }, 'Agent', 'allow'],
    [{ disallowed_tools: ['Task'] }, 'Agent', 'deny'],
    [{ allowed_tools: ['Read'] }, 'constructor', 'deny'],
  ])('%j judges %s: %s', (fields, tool, verdict) => {
    expect(inState(fields).call(tool, {}).verdict).toBe(verdict);
  });

  it('names the rule, what is allowed and the way on', () => {
    expect(inState({ allowed_tools: ['Read', 'Grep'] }).edit('a.py').reason).toBe(
      'Edit is not allowed in "work" (allowed_tools). You can use Read and Grep. The shell may only read. ' +
        'To go on, call the transition tool with NEXT (to end) or AGAIN (to work).',
    );
  });

  it('lets Edit change a file but not create one, through a patch either', () => {
    const agent = inState({ allowed_tools: ['Edit'], disallowed_tools: ['Write'] });
    const patch = (header) => ({ patch: `*** Begin Patch\n*** ${header} File: a.py\n+x\n*** End Patch` });
    expect(agent.edit('a.py').verdict).toBe('allow');
    expect(agent.edit('b.py', missing('b.py')).reason).toContain('creating a file needs Write');
    expect(agent.call('Patch', patch('Add')).verdict).toBe('deny');
    expect(
      agent.call('Patch', patch('Update'), { facts: { files: { 'a.py': { real: 'a.py', exists: true } } } })
        .verdict,
    ).toBe('allow');
  });

  it('allows a skill by Skill or by its own name', () => {
    expect(inState({ allowed_tools: ['Skill'] }).call('Skill', { skill: 'deploy' }).verdict).toBe('allow');
    const agent = inState({ allowed_tools: ['review'] });
    expect(agent.call('Skill', { skill: 'review' }).verdict).toBe('allow');
    expect(agent.call('Skill', { skill: 'deploy' }).verdict).toBe('deny');
  });

  it('treats a subagent that the host cannot tie to the run as an ordinary tool', () => {
    expect(
      inState({ allowed_tools: ['Read'] }).call('Agent', {}, { facts: { looseSubagents: true } }).verdict,
    ).toBe('deny');
  });

  it("lets the agent write the host's plan file in a read-only state", () => {
    const file_path = '/home/dev/.claude/plans/p.md';
    const facts = { notes: ['/home/dev/.claude/plans'] };
    expect(
      inState({ allowed_tools: ['Read'] }).call('Write', { file_path, content: 'x' }, { facts }).verdict,
    ).toBe('allow');
  });

  it.each([
    [{ allowed_tools: ['Grep'] }, 'none'],
    [{ disallowed_tools: ['Bash'] }, 'none'],
    [{ allowed_tools: ['Read', 'Edit'] }, 'read'],
    [{ intent: 'exploratory_read_only' }, 'read'],
    [{ allowed_tools: ['Bash'] }, 'run'],
    [{ disallowed_tools: ['Write'] }, 'run'],
    [{ allowed_tools: ['Bash', 'apply_patch'] }, 'edit'],
    [{ disallowed_tools: ['WebFetch'] }, 'any'],
    [{ allowed_tools: ['Read'], shell: 'run' }, 'run'],
  ])('gives %j the shell level %s', (fields, level) => {
    expect(inState(fields).view().shell).toBe(level);
  });

  it('judges the command of allowed_commands_tool', () => {
    const agent = inState({
      allowed_tools: ['mcp__box__exec'],
      allowed_commands_tool: 'mcp__box__exec',
      allowed_commands: ['make'],
    });
    expect(agent.call('mcp__box__exec', { command: 'make all' }).verdict).toBe('allow');
    expect(agent.call('mcp__box__exec', { command: 'make; rm -rf src' }).verdict).toBe('deny');
    expect(agent.call('mcp__box__exec', { command: ['rm'] }).verdict).toBe('deny');
  });

  it('forwards a proxied call only where it is listed, in a published run that was never forced', () => {
    const refund = (agent) => agent.call('mcp__shop__refund', {}, { proxied: true }).verdict;
    const listed = { allowed_tools: ['mcp__shop__*'] };
    expect(refund(inState(listed))).toBe('allow');
    expect(refund(inState({}))).toBe('deny');
    expect(refund(inState({}, { meta: { mode: 'observe' } }))).toBe('deny');
    expect(refund(inState(listed, {}, { draft: true }))).toBe('deny');
    expect(refund(inState(listed, {}, { state: 'work' }))).toBe('deny');
    const finished = inState(listed);
    finished.send('NEXT');
    expect(refund(finished)).toBe('deny');
  });
});

describe('edit limits', () => {
  it('counts the larger of lines added and removed, and not the lines kept', () => {
    const agent = inState({ max_edit_lines: 20 });
    const edit = (old_string, new_string) =>
      agent.call('Edit', { file_path: 'a', old_string, new_string }).verdict;
    expect(edit(lines(20), lines(20, 'new'))).toBe('allow');
    expect(edit('x', lines(21))).toBe('deny');
    expect(edit(lines(21), '')).toBe('deny');
    expect(edit(lines(50), `${lines(50)}one more\n`)).toBe('allow');
  });

  it('counts every replaced occurrence, every hunk, and the file that a Write replaces', () => {
    const agent = inState({ max_edit_lines: 3 });
    const all = { file_path: 'a', old_string: 'x', new_string: 'y', replace_all: true };
    expect(agent.call('Edit', all, { facts: { occurrences: [4] } }).rule).toBe('max_edit_lines');
    expect(
      agent.call('MultiEdit', { file_path: 'a', edits: Array(4).fill({ old_string: 'x', new_string: 'y' }) })
        .rule,
    ).toBe('max_edit_lines');
    const facts = { files: { a: { real: '/project/a', exists: true, lines: 4 } } };
    expect(agent.call('Write', { file_path: 'a', content: 'x' }, { facts }).rule).toBe('max_edit_lines');
  });

  it('counts files by normalised path, and gives back the place of a failed edit', () => {
    const agent = inState({ max_files_per_state: 2 });
    expect(['a', './a', 'src/../a', '/project/a'].map((path) => agent.edit(path).verdict)).toEqual(
      Array(4).fill('allow'),
    );
    agent.edit('b', { result: { status: 'failed' } });
    expect(agent.edit('c').verdict).toBe('allow');
    agent.edit('a', { result: { status: 'failed' } });
    expect(agent.edit('b').reason).toContain('You can still change a and c.');
    agent.send('AGAIN');
    expect(agent.edit('b').verdict).toBe('allow');
  });

  it.each([
    ['src/.hidden/a.ts', 'allow'],
    ['docs/a.md', 'allow'],
    ['src/gen/a.ts', 'blocked_paths'],
    ['src/a.snap', 'allowed_paths'],
    ['src/../README.md', 'allowed_paths'],
    ['/etc/hosts', 'outside_project'],
    ['/tmp/scratch.py', 'allow'],
  ])('holds %s to the path rules: %s', (path, expected) => {
    const agent = inState({ allowed_paths: ['src/**', './docs/', '!**/*.snap'], blocked_paths: ['src/gen'] });
    expect(agent.edit(path).rule ?? 'allow').toBe(expected);
  });

  it('judges the file behind a symlink, and a worktree from its own top', () => {
    const agent = inState({ allowed_paths: ['src/**'] });
    expect(
      agent.edit('src/link', { facts: { files: { 'src/link': { real: '/etc/passwd', exists: true } } } })
        .verdict,
    ).toBe('deny');
    expect(agent.edit('/trees/b/src/a.ts', { facts: { worktrees: ['/trees/b'] } }).verdict).toBe('allow');
    expect(agent.edit('c:\\Proj\\src\\a.ts', { facts: { root: 'C:\\proj', cwd: 'C:\\proj' } }).verdict).toBe(
      'allow',
    );
  });

  it('holds the files that a command names to the same limits', () => {
    const agent = inState({
      allowed_tools: ['Edit', 'Bash'],
      blocked_paths: ['src/gen/**'],
      max_files_per_state: 1,
    });
    expect(agent.bash('mv src lib').rule).toBe('blocked_paths');
    expect(agent.bash('mkdir -p src/new && touch src/new/a').verdict).toBe('allow');
    expect(agent.bash('touch b').rule).toBe('max_files_per_state');
    expect(agent.bash('touch "$name"').verdict).toBe('deny');
  });

  it('lets the agent remove a file only if the run created it', () => {
    const agent = inState({ allowed_tools: ['Write', 'Bash'] });
    agent.call('Write', { file_path: 'new.py', content: 'x' }, missing('new.py'));
    agent.edit('old.py');
    expect([agent.bash('rm new.py').verdict, agent.bash('rm old.py').verdict]).toEqual(['allow', 'deny']);
  });

  it.each([
    '.statewright/config.json',
    '.claude/settings.local.json',
    '.GIT/hooks/pre-commit',
    '~/.codex/hooks.json',
  ])('protects %s in every state, observed ones too', (path) => {
    expect(inState({}, { meta: { mode: 'observe' } }).edit(path).rule).toBe('protected');
  });

  it('keeps our credentials from being read or searched', () => {
    const agent = inState({});
    expect(agent.call('Read', { file_path: '/home/dev/.config/statewright/credentials.json' }).rule).toBe(
      'protected',
    );
    expect(agent.call('Grep', { pattern: 'key', path: '/home/dev' }).rule).toBe('protected');
    expect(agent.call('Read', { file_path: '.statewright/config.json' }).verdict).toBe('allow');
  });

  it.each([
    ['Edit', {}],
    ['Write', { file_path: 'a', content: 3 }],
    ['Patch', { patch: 'nonsense' }],
    ['Bash', { command: 'x'.repeat(128 * 1024 + 1) }],
  ])('refuses a call of %s that cannot be read', (tool, input) => {
    expect(inState({}).call(tool, input).rule).toBe('unreadable');
  });
});

describe('budgets', () => {
  const read = (agent, file_path, options) => agent.call('Read', { file_path }, options);

  it('enforces max_iterations without counting refused, failed, repeated or bookkeeping calls', () => {
    const agent = inState({ allowed_tools: ['Read'], max_iterations: 2 });
    agent.edit('a');
    agent.call('TodoWrite', {});
    read(agent, 'gone', { result: { status: 'failed' } });
    read(agent, 'a', { id: 'same' });
    read(agent, 'a', { id: 'same' });
    expect(read(agent, 'b').notes.join()).toContain('Transition next');
    expect(read(agent, 'c').rule).toBe('max_iterations');
    expect(agent.send('AGAIN').verdict).toBe('moved');
    expect(read(agent, 'c').verdict).toBe('allow');
  });

  it('only warns under soft_iterations', () => {
    const agent = inState({ max_iterations: 1 }, { meta: { soft_iterations: true } });
    read(agent, 'a');
    expect(read(agent, 'b')).toMatchObject({
      verdict: 'allow',
      notes: [expect.stringContaining('max_iterations')],
    });
  });

  it('warns from 90% of the output budget', () => {
    const agent = inState({ context_budget_bytes: 100 });
    expect(read(agent, 'a', { result: { outputBytes: 89 } }).notes).toEqual([]);
    expect(read(agent, 'b', { result: { outputBytes: 1 } }).notes.join()).toContain('90 of 100 bytes');
  });

  it('warns at the third read of a range, unless that file changed', () => {
    const agent = inState({});
    for (const path of ['a', 'a', 'b', 'b']) read(agent, path);
    agent.edit('b');
    expect(read(agent, 'a').notes.join()).toContain('3 times');
    expect(read(agent, 'b').notes).toEqual([]);
  });

  it('does not warn an agent that follows the output of a background command', () => {
    const agent = inState({});
    for (let count = 0; count < 5; count++) expect(read(agent, '/tmp/task.output').notes).toEqual([]);
  });

  it('stays small however many calls never report', () => {
    const agent = inState({});
    for (let index = 0; index < 500; index++) agent.ask('Read', { file_path: `file-${index}` });
    expect(JSON.stringify(agent.run).length).toBeLessThan(12_000);
  });
});

it("scopes a command's environment, but a draft sets nothing", () => {
  const fields = { deny_env: ['SECRET'], env: { CI: '1' } };
  expect(inState(fields).bash('make').env).toEqual({ unset: ['SECRET'], set: { CI: '1' } });
  expect(inState(fields, {}, { draft: true }).bash('make').env).toEqual({ unset: ['SECRET'], set: {} });
  expect(inState(fields).bash('echo $SECRET').rule).toBe('blocked_env');
});

it('logs and allows in observe mode what it would deny', () => {
  const outcome = inState({ allowed_tools: ['Read'] }, { meta: { mode: 'observe' } }).edit('a');
  expect(outcome).toMatchObject({ verdict: 'allow', observed: { rule: 'allowed_tools' } });
});
