import { execFile, spawnSync } from 'node:child_process';
import { mkdir, readFile, readdir, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { byState, call, send, startOllama } from '../../agent/src/testing/ollama.ts';
import { installDependency, packPackage } from '../support/npm.ts';
import { ROOT, createScratchFolder, startStack } from '../support/stack.ts';

const EDIT = { file_path: 'calc.py', old_string: 'a - b', new_string: 'a + b' };
const FIX = {
  initial: 'planning',
  states: {
    planning: { allowed_tools: ['Read'], on: { READY: 'implementing' } },
    implementing: { allowed_tools: ['Read', 'Edit'], on: { DONE: 'completed' } },
    completed: { type: 'final' },
  },
};

describe.each([
  ['npm pack', (folder) => packPackage(ROOT, folder)],
  ['a git URL, at the last commit', () => `git+${pathToFileURL(ROOT)}`],
])('installed from %s', (_, source) => {
  let folder, project, stack, env;
  const bin = (name) => join(folder, 'node_modules', '.bin', name);
  const run = (name, args) => promisify(execFile)(bin(name), args, { cwd: project, env });

  beforeAll(async () => {
    folder = await realpath(await createScratchFolder('install'));
    await installDependency(await source(folder), folder);

    project = join(folder, 'project');
    await mkdir(join(project, '.statewright'), { recursive: true });
    await writeFile(join(project, '.statewright', 'config.json'), '{"default": "fix"}');
    await writeFile(join(project, 'calc.py'), 'def add(a, b):\n    return a - b\n');
    // With only node on its PATH, setup finds no agent host to change.
    await mkdir(join(folder, 'path'));
    await symlink(process.execPath, join(folder, 'path', 'node'));
    env = { PATH: join(folder, 'path'), HOME: join(folder, 'home') };

    stack = await startStack({ program: bin('statewright') });
    await stack.publish('fix', FIX);
    await run('statewright', ['setup', '--url', stack.url, '--key', await stack.makeKey()]);
  }, 1_200_000);
  afterAll(async () => {
    await stack?.stop();
    await rm(folder, { recursive: true });
  });

  it('brings no other package and no source', async () => {
    expect((await readdir(join(folder, 'node_modules'))).filter((name) => name[0] !== '.')).toEqual([
      'statewright',
    ]);
    const files = await readdir(join(folder, 'node_modules', 'statewright'));
    expect(files.filter((name) => name !== 'README.md').sort()).toEqual(['LICENSE', 'dist', 'package.json']);
  });

  it('serves the editor and the client for teammates', async () => {
    expect(await (await fetch(stack.url)).text()).toContain('<title>Statewright</title>');
    expect((await fetch(`${stack.url}/client.tgz`)).status).toBe(200);
  });

  it('has a hook that refuses an edit while planning, with the key that setup stored', () => {
    const hook = (event) =>
      spawnSync(bin('statewright-hook'), ['claude-code'], {
        env,
        input: JSON.stringify({ session_id: 'one', cwd: project, ...event }),
        encoding: 'utf8',
      }).stdout;
    hook({ hook_event_name: 'SessionStart', source: 'startup' });
    const reply = hook({
      hook_event_name: 'PreToolUse',
      tool_use_id: '1',
      tool_name: 'Edit',
      tool_input: EDIT,
    });
    expect(JSON.parse(reply).hookSpecificOutput).toMatchObject({
      permissionDecision: 'deny',
      permissionDecisionReason: expect.stringContaining('READY'),
    });
  });

  it('has a runner that fixes the bug through the gateway', async () => {
    const ollama = await startOllama(
      byState({
        planning: [send('READY')],
        implementing: [call('Read', { file_path: 'calc.py' }), call('Edit', EDIT), send('DONE')],
      }),
    );
    onTestFinished(() => ollama.close());
    const task = ['--workflow', 'fix', '--task', 'Fix add', '--workdir', project];
    await run('sw-agent', [...task, '--ollama-url', ollama.url, '--model', 'scripted']);
    expect(await readFile(join(project, 'calc.py'), 'utf8')).toContain('a + b');
    expect((await stack.api('GET', '/api/runs?status=completed')).items).toMatchObject([{ workflow: 'fix' }]);
  });
});
