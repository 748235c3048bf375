#!/usr/bin/env node
import { errorMessage } from '@statewright/client';
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { UsageError } from './errors.ts';
import { registerEval } from './eval/command.ts';
import { emitter } from './events.ts';
import { open } from './launch/open.ts';
import { addRunOptions, type RunOptions } from './launch/options.ts';
import { run } from './launch/run.ts';
import { EXIT } from './loop/conclude.ts';
import { registerServe } from './serve/command.ts';
import { personAtTerminal } from './terminal/person.ts';
import { printJson, printLines } from './terminal/print.ts';
import { stopSignal } from './terminal/stop.ts';
import { printable } from './text.ts';

const program = addRunOptions(new Command('sw-agent'))
  .description('Run a Statewright workflow with a model on your Ollama')
  .option('--json-events', 'print one JSON object a line')
  .version(manifest.version)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for usage.')
  .addHelpText('after', '\nExit status: 0 success, 1 failure, 2 bad usage or input, 3 paused for a person.')
  .exitOverride()
  .action(async (options: RunOptions & { jsonEvents?: boolean }) => {
    const interactive = process.stdin.isTTY && process.stdout.isTTY && !options.jsonEvents;
    process.exitCode = await run(await open(options), options, {
      program: 'sw-agent',
      onEvent: options.jsonEvents ? printJson : printLines,
      signal: stopSignal(),
      person: interactive ? personAtTerminal : undefined,
    });
  });
registerServe(program);
registerEval(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  else {
    console.error(`sw-agent: ${printable(errorMessage(error))}`);
    if (program.opts().jsonEvents) emitter(printJson)({ event: 'agent_failed', error: errorMessage(error) });
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failure;
  }
}
