import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';
import { composeConfig } from '../support/compose.ts';
import { createScratchFolder } from '../support/stack.ts';

const ORDER = ['pocketbase', 'gateway', 'editor', 'runner'];
const buildah = (...args) => execFileSync('buildah', args, { encoding: 'utf8' }).trim();

/**
 * The images that images.sh built, run with the Compose file's environment, volumes and health checks.
 * They share one network, in which every service's name is loopback.
 */
export async function start(settings) {
  const { services } = composeConfig({ env: settings });
  const volumes = await createScratchFolder('volumes');
  const containers = {};
  const running = {};

  function create(name) {
    const hosts = ORDER.map((host) => `--add-host=${host}:127.0.0.1`);
    const container = buildah('from', '--pull-never', ...hosts, `statewright-${name}`);
    const root = buildah('mount', container);
    // A command removes the mount points that it had to make, even from under another that is starting.
    for (const file of ['run/.containerenv', 'etc/hosts', 'etc/hostname', 'etc/resolv.conf'])
      appendFileSync(join(root, file), '');
    const flags = [];
    for (const [variable, value] of Object.entries(services[name].environment))
      flags.push(`--env=${variable}=${value}`);
    for (const { source, target, read_only } of services[name].volumes ?? []) {
      const folder = join(volumes, source);
      // As in Docker, a new volume starts as a copy of the image's folder.
      mkdirSync(join(root, target), { recursive: true });
      if (!existsSync(folder)) execFileSync('cp', ['-a', join(root, target), folder]);
      flags.push(`--volume=${folder}:${target}:${read_only ? 'ro' : 'rw'}`);
    }
    const { Cmd } = JSON.parse(buildah('inspect', container)).Docker.config;
    containers[name] = { container, flags, command: Cmd };
  }

  const inside = (name, command) => [
    'run',
    ...containers[name].flags,
    containers[name].container,
    '--',
    ...command,
  ];

  async function exec(name, command) {
    const child = spawn('buildah', inside(name, command), { stdio: ['ignore', 'pipe', 'ignore'] });
    const [output, [status]] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
    return { status, stdout: output.join('') };
  }

  async function up(name) {
    // In a process namespace of its own, everything in it ends with its first process.
    const args = [
      '--pid',
      '--kill-child',
      '--mount-proc',
      'buildah',
      ...inside(name, containers[name].command),
    ];
    const child = spawn('unshare', args, { stdio: ['ignore', 'inherit', 'inherit'] });
    running[name] = { child, closed: once(child, 'close') };
    const healthy = async () => (await exec(name, services[name].healthcheck.test.slice(1))).status === 0;
    await vi.waitUntil(healthy, { timeout: 120_000, interval: 1000 });
  }

  async function down(name) {
    running[name].child.kill('SIGKILL');
    await running[name].closed;
  }

  async function stop() {
    for (const name of Object.keys(running)) await down(name);
    for (const { container } of Object.values(containers)) buildah('rm', container);
    rmSync(volumes, { recursive: true, maxRetries: 5 });
  }

  try {
    for (const name of ORDER) {
      create(name);
      await up(name);
    }
  } catch (error) {
    await stop();
    throw error;
  }
  return {
    gateway: 'http://127.0.0.1:3001',
    editor: 'http://127.0.0.1:8080',
    exec,
    restart: (name) => down(name).then(() => up(name)),
    stop,
  };
}
