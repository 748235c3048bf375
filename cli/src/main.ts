#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { registerApprovals } from './commands/approvals.ts';
import { registerBackup } from './commands/backup.ts';
import { registerGaps } from './commands/gaps.ts';
import { registerHosts } from './commands/hosts.ts';
import { registerInit } from './commands/init.ts';
import { registerKeys } from './commands/keys.ts';
import { registerLanguage } from './commands/language.ts';
import { registerReceipts } from './commands/receipts.ts';
import { registerRun } from './commands/run.ts';
import { registerRuns } from './commands/runs.ts';
import { registerUp } from './commands/up.ts';
import { registerWorkflows } from './commands/workflows.ts';
import { escapeForTerminal } from './terminal/output.ts';

const program = new Command('statewright')
  .description('State-machine guardrails for AI agents')
  .version(manifest.version)
  .showHelpAfterError('Add --help for usage.')
  .exitOverride();

// A reader that has had enough, such as `head`, must not cut the work short.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

registerUp(program);
registerInit(program);
registerHosts(program);
registerLanguage(program);
registerRun(program);
registerGaps(program);
registerWorkflows(program);
registerRuns(program);
registerApprovals(program);
registerReceipts(program);
registerKeys(program);
registerBackup(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.code === 'commander.error' || error.exitCode === 0 ? error.exitCode : 2;
  } else {
    const message = error instanceof Error ? error.message : String(error);
    console.error(`statewright: ${message.split('\n').map(escapeForTerminal).join('\n')}`);
    process.exitCode ??= 1;
  }
}
