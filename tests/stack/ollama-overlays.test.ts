import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { buggyProject, obedient, scripted } from '../../agent/src/testing/harness.ts';
import { COMPOSE, composeConfig } from '../support/compose.ts';
import { swAgent } from '../support/runner.ts';
import { ROOT } from '../support/stack.ts';

const withOverlays = (...names) =>
  composeConfig({ args: ['docker-compose.yml', ...names].flatMap((name) => ['-f', name]) }).services;

describe.skipIf(!COMPOSE && !process.env.CI)('the bundled Ollama', () => {
  it('serves the runner, and publishes no port', () => {
    const { runner, ollama } = withOverlays('ollama/cpu.yml');
    expect(runner.environment.OLLAMA_URL).toBe('http://ollama:11434');
    expect([ollama.ports, ollama.networks]).toEqual([undefined, runner.networks]);
  });

  it('gets the cards with the GPU overlay', () => {
    const { ollama } = withOverlays('ollama/cpu.yml', 'ollama/gpu.yml');
    expect(ollama.deploy.resources.reservations.devices).toMatchObject([{ capabilities: ['gpu'] }]);
  });
});

it('routes each state of bugfix to its own model with the example', async () => {
  const { url, requests } = await scripted(obedient());
  const args = [
    '--config',
    join(ROOT, 'ollama/routing.json'),
    '-t',
    'Fix it',
    '-w',
    buggyProject(),
    '--ollama-url',
    url,
  ];
  expect((await swAgent(args).ended).status).toBe(0);
  expect(new Set(requests.map(({ model }) => model)).size).toBe(3);
});
