// The MCP conformance suite needs a newer Node than the product does, so it runs on the one that the hosts bring.
// Its other scenarios need prompts, resources, sessions, or tools that only its reference server has.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { createScratchFolder, ROOT, startStack } from '../support/stack.ts';

const NODE = join(ROOT, 'tests/hosts/node_modules/.bin/node');
const SUITE = join(ROOT, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');

let stack, relay;

// The suite cannot send a key, so a relay adds one and leaves Host and Origin as they are.
beforeAll(async () => {
  stack = await startStack();
  const authorization = `Bearer ${await stack.makeKey()}`;
  relay = createServer((incoming, outgoing) => {
    const options = { method: incoming.method, headers: { ...incoming.headers, authorization } };
    incoming.pipe(
      request(new URL('/mcp', stack.url), options, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  }).listen(0, '127.0.0.1');
  await once(relay, 'listening');
});
afterAll(() => {
  relay?.close().closeAllConnections();
  return stack?.stop();
});

async function runScenario(revision, scenario) {
  const output = await createScratchFolder('conformance');
  onTestFinished(() => rmSync(output, { recursive: true }));
  const url = `http://127.0.0.1:${relay.address().port}/mcp`;
  const args = ['server', '--url', url, '--spec-version', revision, '--scenario', scenario, '-o', output];
  await once(execFile(NODE, [SUITE, ...args], { cwd: output }), 'close');
  return JSON.parse(readFileSync(join(output, readdirSync(output)[0], 'checks.json'), 'utf8'));
}

it.each([
  ['2025-11-25', 'server-initialize'],
  ['2025-11-25', 'ping'],
  ['2025-11-25', 'tools-list'],
  ['2025-11-25', 'dns-rebinding-protection'],
  ['2026-07-28', 'tools-list'],
  ['2026-07-28', 'dns-rebinding-protection'],
  ['2026-07-28', 'http-header-validation'],
  ['2026-07-28', 'input-required-result-unsupported-methods'],
  // These call the reference server's tool `test_missing_capability`.
  [
    '2026-07-28',
    'server-stateless',
    ['sep-2575-server-rejects-undeclared-capability', 'sep-2575-missing-capability-http-400'],
  ],
  // The gateway declares neither prompts nor resources.
  [
    '2026-07-28',
    'caching',
    ['prompts', 'resources', 'resources-templates'].map((kind) => `sep-2549-${kind}-list-caching-hints`),
  ],
])('passes at %s: %s', async (revision, scenario, inapplicable = []) => {
  const checks = await runScenario(revision, scenario);
  const listWith = (wanted) => checks.filter(({ status }) => status === wanted).map(({ id }) => id);
  expect(listWith('SUCCESS')).not.toEqual([]);
  expect([...listWith('FAILURE'), ...listWith('WARNING')]).toEqual(inapplicable);
});
