import { spawnSync } from 'node:child_process';
import { findFreePort } from '@statewright/pocketbase';
import { ROOT } from '../support/stack.ts';

/** The Compose file itself, on a Docker engine, as a project of its own with free ports. */
export async function start(settings) {
  if (spawnSync('docker', ['info']).status !== 0)
    throw new Error('These tests need a running Docker engine. Without one, use `npm run test:images`.');
  const { DockerComposeEnvironment, Wait } = await import('testcontainers');
  const [gateway, editor] = [await findFreePort(), await findFreePort()];
  const project = await new DockerComposeEnvironment(ROOT, 'docker-compose.yml')
    .withEnvironment({ ...settings, STATEWRIGHT_PORT: `${gateway}`, STATEWRIGHT_EDITOR_PORT: `${editor}` })
    .withBuild()
    .withDefaultWaitStrategy(Wait.forHealthCheck())
    .withStartupTimeout(300_000)
    .up();
  const container = (service) => project.getContainer(`${service}-1`);
  return {
    gateway: `http://127.0.0.1:${gateway}`,
    editor: `http://127.0.0.1:${editor}`,
    async exec(service, command) {
      const { exitCode, stdout } = await container(service).exec(command);
      return { status: exitCode, stdout };
    },
    restart: (service) => container(service).restart(),
    stop: () => project.down({ removeVolumes: true }),
  };
}
