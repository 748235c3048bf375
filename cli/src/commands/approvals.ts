import { Option, type Command } from 'commander';
import { json, positiveInteger, teamCommand } from './flags.ts';

const approvals = () => import('../team/approvals.ts');
const STATUSES = ['pending', 'approved', 'rejected', 'expired', 'withdrawn', 'voided', 'all'];

export function registerApprovals(program: Command): void {
  const group = program.command('approvals').description('list and read approvals');
  teamCommand(group, 'list', 'list approvals, newest first', true)
    .addOption(new Option('--status <status>', 'only these').choices(STATUSES).default('pending'))
    .option('--limit <count>', 'at most this many', positiveInteger, 100)
    .action(async (options) => (await approvals()).list(options));
  teamCommand(group, 'show <id>', 'show what is asked, and the evidence for it').action(async (id, options) =>
    (await approvals()).show(id, options),
  );

  teamCommand(program, 'approve <id>', 'approve a request')
    .option('--note <text>', 'a note for the agent and the record')
    .option('--context <json>', "changes to the run's context, as a JSON object", json)
    .option('-y, --yes', 'do not show the request and ask first')
    .action(async (id, options) => (await approvals()).decide(id, 'approved', options));
  teamCommand(program, 'reject <id>', 'reject a request')
    .option('--note <text>', 'why, for the agent and the record')
    .action(async (id, options) => (await approvals()).decide(id, 'rejected', options));
}
