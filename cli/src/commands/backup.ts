import type { Command } from 'commander';
import { addGatewayCommand } from './flags.ts';

const loadBackups = () => import('../team/backups.ts');

export function registerBackup(program: Command): void {
  const group = program.command('backup').description('back up and restore all stored data');
  addGatewayCommand(group, 'create [file]', 'make a backup on the gateway and download it').action(
    async (file, options) => (await loadBackups()).createBackup(file, options),
  );
  addGatewayCommand(group, 'list', 'list the backups that the gateway keeps').action(async (options) =>
    (await loadBackups()).listBackups(options),
  );
  addGatewayCommand(group, 'download <name> [file]', 'download one of them').action(
    async (name, file, options) => (await loadBackups()).downloadBackup(name, file, options),
  );
  addGatewayCommand(group, 'delete <name>', 'delete one of them').action(async (name, options) =>
    (await loadBackups()).deleteBackup(name, options),
  );
  group
    .command('restore <file>')
    .description("put a backup into this machine's store, while the gateway is stopped; - reads stdin")
    .option('--data-dir <folder>', 'where the data is kept (default: STATEWRIGHT_DATA_DIR)')
    .option('--replace', 'go ahead although the store holds data, which is backed up first')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('../stack/restore.ts')).restoreFromFile(file, options));
}
