import { addRunOptions, addServerOptions } from '@statewright/agent/options';
import { Option, type Command } from 'commander';

export function registerRun(program: Command): void {
  addRunOptions(
    program.command('run').description('run a workflow with a model of your own, and watch it'),
  ).action(async (options) => {
    process.exitCode = await (await import('../runner/run.ts')).runWorkflowCommand(options);
  });
  addServerOptions(program.command('demo'))
    .description('watch the guardrails at work on a small buggy project')
    .argument('[project]', 'which one; without it you are asked')
    .addOption(new Option('--replay', 'play a recording, with no model').conflicts('model'))
    .option('--model <name>', 'a model on your server')
    .action(async (project, options) => {
      process.exitCode = await (await import('../runner/demo.ts')).runDemoCommand(project, options);
    });
}
