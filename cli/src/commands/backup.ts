import type { Command } from 'commander';
import { teamCommand } from './flags.ts';

const backups = () => import('../team/backups.ts');

export function registerBackup(program: Command): void {
  const group = program.command('backup').description('back up and restore all stored data');
  teamCommand(group, 'create [file]', 'make a backup on the gateway and download it').action(
    async (file, options) => (await backups()).create(file, options),
  );
  teamCommand(group, 'list', 'list the backups that the gateway keeps').action(async (options) =>
    (await backups()).list(options),
  );
  teamCommand(group, 'download <name> [file]', 'download one of them').action(async (name, file, options) =>
    (await backups()).download(name, file, options),
  );
  teamCommand(group, 'delete <name>', 'delete one of them').action(async (name, options) =>
    (await backups()).remove(name, options),
  );
  group
    .command('restore <file>')
    .description("put a backup into this machine's store, while the gateway is stopped; - reads stdin")
    .option('--data-dir <folder>', 'where the data is kept (default: STATEWRIGHT_DATA_DIR)')
    .option('--replace', 'go ahead although the store holds data, which is backed up first')
    .option('--json', 'print JSON')
    .action(async (file, options) => (await import('../stack/restore.ts')).restore(file, options));
}
