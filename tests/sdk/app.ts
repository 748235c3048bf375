// A project outside the checkout that has installed the SDK, beside the frameworks that this suite pins.
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { npm } from '../support/npm.ts';
import { ROOT } from '../support/stack.ts';

export const PINNED = join(ROOT, 'tests/sdk/node_modules');

/** It runs TypeScript, and the AI SDK 7 needs it. */
export const NODE_24 = join(PINNED, 'node/bin/node');
export const TSC = join(PINNED, 'typescript/bin/tsc');

const SHARED = ['@anthropic-ai/claude-agent-sdk', '@types/node', 'zod'];
const AI_SDKS = {
  6: { ai: 'ai-6', '@ai-sdk/anthropic': 'ai-6-anthropic' },
  7: { ai: 'ai', '@ai-sdk/anthropic': '@ai-sdk/anthropic' },
};

/** The build is up to date already, and building again would take it away from the other tests. */
export async function packSdk(folder) {
  await npm(
    join(ROOT, 'sdk'),
    'pack',
    '--ignore-scripts',
    '--no-update-notifier',
    '--pack-destination',
    folder,
  );
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith('.tgz')),
  );
}

/** `source` is a tarball or its address. The examples are copied from the installed package. */
export async function installApp(folder, source, aiVersion = 7) {
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{"private": true, "type": "module"}');
  // Without the flag, npm would ask the registry about the optional peers, and this suite has no network.
  await npm(
    folder,
    'install',
    '--no-audit',
    '--no-fund',
    '--legacy-peer-deps',
    '--no-update-notifier',
    '--cache',
    join(folder, '.npm'),
    source,
  );
  const links = [...SHARED.map((name) => [name, name]), ...Object.entries(AI_SDKS[aiVersion])];
  for (const [name, pinned] of links) {
    mkdirSync(dirname(join(folder, 'node_modules', name)), { recursive: true });
    symlinkSync(join(PINNED, pinned), join(folder, 'node_modules', name));
  }
  cpSync(join(folder, 'node_modules/@statewright/sdk/examples'), folder, { recursive: true });
  return folder;
}
