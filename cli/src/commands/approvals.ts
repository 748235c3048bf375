import { Option, type Command } from 'commander';
import { parseJsonFlag, positiveInteger, addGatewayCommand } from './flags.ts';

const loadApprovals = () => import('../team/approvals.ts');
const STATUSES = ['pending', 'approved', 'rejected', 'expired', 'withdrawn', 'voided', 'all'];

export function registerApprovals(program: Command): void {
  const group = program.command('approvals').description('list and read approvals');
  addGatewayCommand(group, 'list', 'list approvals, newest first', true)
    .addOption(new Option('--status <status>', 'only these').choices(STATUSES).default('pending'))
    .option('--limit <count>', 'at most this many', positiveInteger, 100)
    .action(async (options) => (await loadApprovals()).listApprovals(options));
  addGatewayCommand(group, 'show <id>', 'show what is asked, and the evidence for it').action(
    async (id, options) => (await loadApprovals()).showApproval(id, options),
  );

  addGatewayCommand(program, 'approve <id>', 'approve a request')
    .option('--note <text>', 'a note for the agent and the record')
    .option('--context <json>', "changes to the run's context, as a JSON object", parseJsonFlag)
    .option('-y, --yes', 'do not show the request and ask first')
    .action(async (id, options) => (await loadApprovals()).decideApproval(id, 'approved', options));
  addGatewayCommand(program, 'reject <id>', 'reject a request')
    .option('--note <text>', 'why, for the agent and the record')
    .action(async (id, options) => (await loadApprovals()).decideApproval(id, 'rejected', options));
}
