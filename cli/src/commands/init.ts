import type { Command } from 'commander';

export function registerInit(program: Command): void {
  program
    .command('init')
    .description("find this project's checks, try them, and write .statewright/config.json")
    .option('-y, --yes', 'ask nothing, and take every suggestion')
    .action(async (options) => (await import('../init/init.ts')).initProject(options));
}
