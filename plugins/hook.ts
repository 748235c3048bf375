#!/usr/bin/env node
// Cursor, Gemini and Copilot start this twice for every tool call, so it loads only what the command needs.
import { errorMessage } from '@statewright/client/launcher';
import { fstatSync, readFileSync, writeFileSync } from 'node:fs';
import type * as Bridge from './bridge/main.ts';
import { BundleLoader } from './compiled-code.ts';
import type * as Commands from './hook-commands.ts';

/** One file with all that it may need, since an upgrade may replace the client while it runs. */
const BRIDGE_BUNDLE = './statewright-bridge.mjs';

async function run([command = '', option]: string[]): Promise<void> {
  if (command === 'mcp') return ((await import(BRIDGE_BUNDLE)) as typeof Bridge).main(option);
  // At a terminal no payload comes, and the person gets the usage.
  const input = command.startsWith('-') || fstatSync(0).isCharacterDevice() ? '' : readFileSync(0, 'utf8');
  const event = /"hook_event_name": ?"(\w{1,40})"/.exec(input)?.[1] ?? 'other';
  const loader = new BundleLoader(__dirname, `${command}-${event}`);
  await (loader.require('./statewright-hook-commands.cjs') as typeof Commands).main(command, input);
  loader.saveCompiledCode();
}

run(process.argv.slice(2)).then(
  () => process.exit(0),
  (error: unknown) => {
    writeFileSync(2, `statewright-hook: ${errorMessage(error)}\n`);
    // Every host takes this status as a refusal.
    process.exit(2);
  },
);
