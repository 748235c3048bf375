#!/usr/bin/env node
import { errorMessage } from '@statewright/client';
import { Command, CommanderError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { UsageError } from './errors.ts';
import { registerEval } from './eval/command.ts';
import { createEmitter } from './events.ts';
import { openRun } from './launch/open.ts';
import { addRunOptions, type RunOptions } from './launch/options.ts';
import { executeRun } from './launch/run.ts';
import { EXIT_CODES } from './loop/ending.ts';
import { registerServe } from './serve/command.ts';
import { personAtTerminal } from './terminal/person.ts';
import { printEventJson, printEventLines } from './terminal/print.ts';
import { createStopSignal } from './terminal/stop.ts';
import { stripControlCharacters } from './text.ts';

const program = addRunOptions(new Command('sw-agent'))
  .description('Run a Statewright workflow with a model on your Ollama or an OpenAI-compatible server')
  .option('--json-events', 'print one JSON object a line')
  .version(manifest.version)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help for usage.')
  .addHelpText('after', '\nExit status: 0 success, 1 failure, 2 bad usage or input, 3 paused for a person.')
  .exitOverride()
  .action(async (options: RunOptions & { jsonEvents?: boolean }) => {
    const interactive = process.stdin.isTTY && process.stdout.isTTY && !options.jsonEvents;
    process.exitCode = await executeRun(await openRun(options), options, {
      program: 'sw-agent',
      onEvent: options.jsonEvents ? printEventJson : printEventLines,
      signal: createStopSignal(),
      person: interactive ? personAtTerminal : undefined,
    });
  });
registerServe(program);
registerEval(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.usage;
  else {
    console.error(`sw-agent: ${stripControlCharacters(errorMessage(error))}`);
    if (program.opts().jsonEvents)
      createEmitter(printEventJson)({ event: 'agent_failed', error: errorMessage(error) });
    process.exitCode = error instanceof UsageError ? EXIT_CODES.usage : EXIT_CODES.failure;
  }
}
