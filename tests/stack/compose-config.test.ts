import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { COMPOSE, composeConfig } from '../support/compose.ts';
import { ROOT } from '../support/stack.ts';

const published = ({ services }) =>
  Object.entries(services).flatMap(([name, { ports = [] }]) =>
    ports.map((port) => `${name} ${port.host_ip ?? '*'}:${port.published}`),
  );

// Nobody needs Docker to work on Statewright, but CI must not skip these.
describe.skipIf(!COMPOSE && !process.env.CI)('docker compose config', () => {
  it('gives the same project from the root and from self-hosted/', () => {
    expect(composeConfig({ cwd: join(ROOT, 'self-hosted') })).toEqual(composeConfig());
  });

  it('names Dockerfiles and stages that exist', () => {
    for (const { build } of Object.values(composeConfig().services)) {
      const dockerfile = readFileSync(join(build.context, build.dockerfile), 'utf8');
      expect(dockerfile).toMatch(build.target ? new RegExp(`^FROM \\S+ AS ${build.target}$`, 'm') : /^FROM/m);
    }
  });

  it('publishes only the editor and the gateway, on loopback until told otherwise', () => {
    expect(published(composeConfig())).toEqual(['editor 127.0.0.1:8080', 'gateway 127.0.0.1:3001']);
    const open = composeConfig({ env: { STATEWRIGHT_HOST: '0.0.0.0', STATEWRIGHT_EDITOR_PORT: '80' } });
    expect(published(open)).toEqual(['editor 0.0.0.0:80', 'gateway 0.0.0.0:3001']);
  });

  it("keeps the runner from the store and from the gateway's secrets", () => {
    const token = 'a'.repeat(32);
    const { runner, pocketbase } = composeConfig({ env: { STATEWRIGHT_ADMIN_TOKEN: token } }).services;
    expect(JSON.stringify(runner)).not.toContain(token);
    expect(runner.volumes.map(({ source }) => source)).toEqual(['runner-key', 'workspace']);
    expect(Object.keys(runner.networks).filter((network) => network in pocketbase.networks)).toEqual([]);
  });

  it('serves HTTPS with the TLS overlay, which asks for a domain', () => {
    const args = ['-f', 'docker-compose.yml', '-f', 'self-hosted/tls.yml'];
    expect(() => composeConfig({ args })).toThrow(/Set STATEWRIGHT_DOMAIN/);
    const project = composeConfig({ args, env: { STATEWRIGHT_DOMAIN: 'sw.example.com' } });
    expect(project.services.gateway.environment.STATEWRIGHT_PUBLIC_URL).toBe('https://sw.example.com');
    expect(published(project)).toContain('editor *:443');
    // A file from the checkout may be unreadable to the container's user.
    expect(project.services.editor.volumes.map(({ type }) => type)).toEqual(['volume']);
  });

  it("believes only the editor's X-Forwarded-For, and names the driver that its log options are for", () => {
    const { services } = composeConfig();
    expect(services.gateway.environment.STATEWRIGHT_TRUST_PROXY).toBe('editor,');
    for (const { logging } of Object.values(services)) expect(logging.driver).toBe('json-file');
  });
});
