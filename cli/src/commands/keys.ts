import { KEY_ROLES } from '@statewright/api/client';
import { Option, type Command } from 'commander';
import { addGatewayCommand } from './flags.ts';

const loadKeys = () => import('../team/keys.ts');

export function registerKeys(program: Command): void {
  const group = program.command('keys').description('list, make and revoke API keys');
  addGatewayCommand(group, 'list', "list your keys, or as an admin everyone's", true).action(
    async (options) => (await loadKeys()).listKeys(options),
  );
  addGatewayCommand(group, 'create <name>', 'make a key and print it')
    .addOption(new Option('--role <role>', 'what it may do').choices(KEY_ROLES).default('agent'))
    .option('--workflow <name>', 'start each of its sessions in this workflow, locked')
    .action(async (name, options) => (await loadKeys()).createKey(name, options));
  addGatewayCommand(group, 'revoke <id>', 'revoke a key at once').action(async (id, options) =>
    (await loadKeys()).revokeKey(id, options),
  );
}
