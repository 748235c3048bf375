#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { registerHosts } from './commands/hosts.ts';
import { registerRun } from './commands/run.ts';

const program = new Command('statewright')
  .description('State-machine guardrails for AI agents')
  .version(manifest.version)
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

registerHosts(program);
registerRun(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.code === 'commander.error' || error.exitCode === 0 ? error.exitCode : 2;
  } else {
    console.error(`statewright: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = 1;
  }
}
