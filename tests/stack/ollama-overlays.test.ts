import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { createBuggyProject, obedientModel, startScriptedOllama } from '../../agent/src/testing/harness.ts';
import { COMPOSE, composeConfig } from '../support/compose.ts';
import { spawnAgent } from '../support/runner.ts';
import { ROOT } from '../support/stack.ts';

const withOverlays = (...names) =>
  composeConfig({ args: ['docker-compose.yml', ...names].flatMap((name) => ['-f', name]) }).services;

describe.skipIf(!COMPOSE && !process.env.CI)('the bundled Ollama', () => {
  it('serves the runner, and publishes no port', () => {
    const { runner, ollama } = withOverlays('ollama/cpu.yml');
    expect(runner.environment.OLLAMA_URL).toBe('http://ollama:11434');
    expect([ollama.ports, ollama.networks]).toEqual([undefined, runner.networks]);
  });

  it('can have an OpenAI-compatible server beside it, whose key only the runner gets', () => {
    const env = { OPENAI_URL: 'http://gpu-box:8000', OPENAI_API_KEY: 's3cret', OLLAMA_API_KEY: 's3cret' };
    const { runner, ...others } = composeConfig({
      env,
      args: ['-f', 'docker-compose.yml', '-f', 'ollama/cpu.yml'],
    }).services;
    expect(runner.environment).toMatchObject({ ...env, OLLAMA_URL: 'http://ollama:11434' });
    expect(JSON.stringify(others)).not.toContain('s3cret');
  });

  it('gets the cards with the GPU overlay', () => {
    const { ollama } = withOverlays('ollama/cpu.yml', 'ollama/gpu.yml');
    expect(ollama.deploy.resources.reservations.devices).toMatchObject([{ capabilities: ['gpu'] }]);
  });
});

it('routes each state of bugfix to its own model with the example', async () => {
  const { url, requests } = await startScriptedOllama(obedientModel());
  const args = [
    '--config',
    join(ROOT, 'ollama/routing.json'),
    '-t',
    'Fix it',
    '-w',
    createBuggyProject(),
    '--ollama-url',
    url,
  ];
  expect((await spawnAgent(args).ended).status).toBe(0);
  expect(new Set(requests.map(({ model }) => model)).size).toBe(3);
});
