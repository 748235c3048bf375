import { KEY_ROLES } from '@statewright/api/client';
import { Option, type Command } from 'commander';
import { teamCommand } from './flags.ts';

const keys = () => import('../team/keys.ts');

export function registerKeys(program: Command): void {
  const group = program.command('keys').description('list, make and revoke API keys');
  teamCommand(group, 'list', "list your keys, or as an admin everyone's", true).action(async (options) =>
    (await keys()).list(options),
  );
  teamCommand(group, 'create <name>', 'make a key and print it')
    .addOption(new Option('--role <role>', 'what it may do').choices(KEY_ROLES).default('agent'))
    .option('--workflow <name>', 'start each of its sessions in this workflow, locked')
    .action(async (name, options) => (await keys()).create(name, options));
  teamCommand(group, 'revoke <id>', 'revoke a key at once').action(async (id, options) =>
    (await keys()).revoke(id, options),
  );
}
