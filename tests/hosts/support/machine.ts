// A member's machine: an empty HOME and a repository with a failing test, both with a space in their path.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ROOT, createScratchFolder, CLI_PATH } from '../../support/stack.ts';

const HOSTS_BIN = join(ROOT, 'tests/hosts/node_modules/.bin');

/** opencode would download `rg` where there is none. Codex brings one. */
const OPENAI = join(HOSTS_BIN, '../@openai');
const RIPGREP = (existsSync(OPENAI) ? readdirSync(OPENAI, { recursive: true }) : [])
  .filter((path) => path.endsWith('/rg'))
  .map((path) => dirname(join(OPENAI, path)));

export const BUGGY = 'export const add = (a, b) => a - b;\n';

const PROJECT = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'calc.js': BUGGY,
  'calc.test.js': `import assert from 'node:assert';
import test from 'node:test';
import { add } from './calc.js';
test('adds', () => assert.equal(add(2, 3), 5));
`,
};

export async function makeMachine(files = {}) {
  const top = realpathSync(await createScratchFolder('hosts'));
  const [home, project, temp] = ['a home', 'a project', 'temp'].map((name) => join(top, name));
  const env: Record<string, string> = {
    PATH: [
      HOSTS_BIN,
      join(home, '.local/bin'),
      dirname(process.execPath),
      '/usr/bin',
      '/bin',
      ...RIPGREP,
    ].join(':'),
    HOME: home,
    TMPDIR: temp,
    SHELL: '/bin/bash',
    STATEWRIGHT_HOOK_TIMEOUT_MS: '60000',
  };
  const children = new Set();

  const machine = {
    top,
    home,
    project,
    env,
    /** Relative paths are the project's. */
    path: (file) => resolve(project, file),
    read: (file) => readFileSync(machine.path(file), 'utf8'),
    has: (file) => existsSync(machine.path(file)),
    write(file, content) {
      mkdirSync(dirname(machine.path(file)), { recursive: true });
      writeFileSync(
        machine.path(file),
        typeof content === 'string' ? content : JSON.stringify(content, null, 2),
      );
    },
    git: (...args) =>
      execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], {
        cwd: project,
        env,
        stdio: 'pipe',
      }),

    spawn(program, args, { more = {}, cwd = project } = {}) {
      const child = spawn(program, args, { cwd, env: { ...env, PWD: cwd, ...more } });
      const seen = { status: undefined, stdout: '', stderr: '' };
      for (const name of ['stdout', 'stderr'])
        child[name].setEncoding('utf8').on('data', (text) => (seen[name] += text));
      child.stdin.on('error', () => {});
      const ended = once(child, 'close').then(([status]) => Object.assign(seen, { status }));
      children.add({ child, ended });
      return { child, seen, ended };
    },
    run(program, args, { input = '', ...options } = {}) {
      const { child, ended } = machine.spawn(program, args, options);
      child.stdin.end(input);
      return ended;
    },
    statewright: (args, options = {}) => machine.run(process.execPath, [CLI_PATH, ...args], options),

    async setUp(host, url, key) {
      const result = await machine.statewright(['setup', host, '--url', url, '--key', key]);
      if (result.status !== 0) throw new Error(`setup failed:\n${result.stdout}${result.stderr}`);
      return result;
    },
    /** Kills the bridge that this machine's host started, but not its launcher. */
    killBridge() {
      const processes = execFileSync('ps', ['-eo', 'pid=,args='], { encoding: 'utf8' }).split('\n');
      const bridges = processes.filter(
        (line) => line.includes(home) && line.includes('statewright-hook.cjs mcp'),
      );
      for (const line of bridges) process.kill(parseInt(line), 'SIGKILL');
      return bridges.length;
    },
    async remove() {
      for (const { child } of children) child.kill();
      await Promise.allSettled([...children].map(({ ended }) => ended));
      rmSync(top, { recursive: true, force: true, maxRetries: 5 });
    },
  };

  for (const folder of [home, temp]) mkdirSync(folder);
  for (const [file, content] of Object.entries({ ...PROJECT, ...files }))
    if (content !== undefined) machine.write(file, content);
  machine.git('init');
  machine.git('add', '.');
  machine.git('commit', '-m', 'Start');
  return machine;
}
