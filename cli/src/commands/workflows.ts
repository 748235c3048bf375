import type { Command } from 'commander';
import { positiveInteger, addGatewayCommand } from './flags.ts';

const loadWorkflows = () => import('../team/workflows.ts');

export function registerWorkflows(program: Command): void {
  const group = program
    .command('workflows')
    .description("list, push, pull and publish the gateway's workflows");
  addGatewayCommand(group, 'list', 'list workflows', true).action(async (options) =>
    (await loadWorkflows()).listWorkflows(options),
  );
  addGatewayCommand(
    group,
    'push <file...>',
    'save the workflows in these files as drafts; NAME=FILE names one',
  )
    .option('--publish', 'and publish them, each after those that it invokes')
    .action(async (files, options) => (await loadWorkflows()).pushWorkflows(files, options));
  addGatewayCommand(group, 'pull <name> [file]', "print a workflow's latest version, or write it to a file")
    .option('--published', 'the published version')
    .option('--at <version>', 'an earlier version', positiveInteger)
    .option('--force', 'replace the file if it exists')
    .action(async (name, file, options) => (await loadWorkflows()).pullWorkflow(name, file, options));
  addGatewayCommand(group, 'publish <name>', "publish a workflow's latest version")
    .option('--hash <hash>', 'only if it still has this hash')
    .option('-y, --yes', 'do not show what it allows and ask first')
    .action(async (name, options) => (await loadWorkflows()).publishWorkflow(name, options));
}
