import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { builtInTasksFolder } from '../eval/tasks.ts';
import { openRun } from '../launch/open.ts';
import { executeRun } from '../launch/run.ts';
import { byState, call, send, startOllama } from './ollama.ts';
import { startOpenai } from './openai.ts';

const SERVER_VARIABLES = ['OLLAMA_URL', 'OLLAMA_HOST', 'OLLAMA_API_KEY', 'OPENAI_URL', 'OPENAI_API_KEY'];

/** A scratch folder with these files, removed after the test. */
export function createFolder(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'statewright-agent-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  return root;
}

/** A project whose one test fails until `FIX` is made. */
export function createBuggyProject() {
  const root = createFolder();
  cpSync(join(builtInTasksFolder(), 'last-page', 'project'), root, { recursive: true });
  return root;
}

export const FIX = call('Edit', { file_path: 'pages.mjs', old_string: 'floor', new_string: 'ceil' });

/** Fixes `buggyProject` under the bugfix template. */
export const obedientModel = () =>
  byState({
    planning: [call('Read', { file_path: 'pages.mjs' }), send('READY')],
    implementing: [FIX, send('DONE')],
    testing: [call('Bash', { command: 'node --test' }), send('PASS')],
  });

/** One state, "work", from which DONE leads to the end. */
export const oneStateWorkflow = (state = {}, rest = {}) => ({
  initial: 'work',
  states: { work: { on: { DONE: 'end' }, ...state }, end: { type: 'final' } },
  ...rest,
});

export async function startScriptedOllama(script, settings = undefined) {
  const ollama = await startOllama(script, settings);
  onTestFinished(() => ollama.close());
  return ollama;
}

export async function startScriptedOpenai(script, settings = undefined) {
  const server = await startOpenai(script, settings);
  onTestFinished(() => server.close());
  return server;
}

/** A runner in this process, with a home of its own and a scripted Ollama. */
export async function setUpRunner(
  script,
  { workflow = 'bugfix', root = createBuggyProject(), ...ollamaSettings } = {},
) {
  const home = createFolder(
    typeof workflow === 'string' ? {} : { 'workflow.json': JSON.stringify(workflow) },
  );
  for (const name of ['HOME', 'XDG_CONFIG_HOME', 'XDG_STATE_HOME']) vi.stubEnv(name, home);
  for (const name of ['STATEWRIGHT_API_KEY', ...SERVER_VARIABLES]) vi.stubEnv(name, '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const ollama = await startScriptedOllama(script, ollamaSettings);
  const usual = {
    workflow: typeof workflow === 'string' ? workflow : join(home, 'workflow.json'),
    workdir: root,
    task: 'The last page is missing.',
    model: 'small',
    ollamaUrl: ollama.url,
  };

  async function go(given = {}, watcher = {}) {
    const options = given.resume ? given : { ...usual, ...given };
    const events = [];
    const opened = await openRun(options);
    const signal = new AbortController().signal;
    const exit = await executeRun(opened, options, {
      program: 'sw-agent',
      signal,
      onEvent: (event) => events.push(event),
      ...watcher,
    });
    const all = (name) => events.filter(({ event }) => event === name);
    return {
      exit,
      events,
      all,
      id: opened.session.id,
      run: opened.session.run,
      last: events.at(-1),
      path: all('transition').map(({ to }) => to),
    };
  }

  return {
    go,
    root,
    home,
    requests: ollama.requests,
    authorizations: ollama.authorizations,
    url: ollama.url,
    read: (name) => readFileSync(join(root, name), 'utf8'),
  };
}

/** States s0, s1, … in a row, each left with DONE. */
export const chainWorkflow = (states, meta = {}) => ({
  initial: 's0',
  meta,
  states: {
    ...Object.fromEntries(states.map((state, at) => [`s${at}`, { ...state, on: { DONE: `s${at + 1}` } }])),
    [`s${states.length}`]: { type: 'final' },
  },
});

/** A file for --config with this `model_routing`. */
export const writeRouting = (routing) =>
  join(createFolder({ 'config.json': JSON.stringify({ model_routing: routing }) }), 'config.json');

export const listNotices = ({ all }) =>
  all('notice')
    .map(({ message }) => message)
    .join('\n');
