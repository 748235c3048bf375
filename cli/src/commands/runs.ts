import type { Command } from 'commander';
import { positiveInteger, teamCommand } from './flags.ts';

const runs = () => import('../team/runs.ts');

export function registerRuns(program: Command): void {
  const group = program.command('runs').description('list, follow and stop runs');
  teamCommand(group, 'list', 'list runs, newest first', true)
    .option('--workflow <name>', 'only of this workflow')
    .option('--status <status>', 'active, waiting, paused, completed, failed or abandoned')
    .option('--limit <count>', 'at most this many', positiveInteger, 20)
    .action(async (options) => (await runs()).list(options));
  teamCommand(group, 'show <id>', 'show where a run is and what it has done').action(async (id, options) =>
    (await runs()).show(id, options),
  );
  teamCommand(group, 'tail <id>', "print a run's log and follow it until the run ends")
    .option('--no-follow', 'stop at the end of the log')
    .action(async (id, options) => (await import('../team/tail.ts')).tail(id, options));
  teamCommand(group, 'report <id>', 'show what a run cost, state by state').action(async (id, options) =>
    (await runs()).report(id, options),
  );
  teamCommand(group, 'stop <id>', 'end a run')
    .option('--reason <text>', 'why, for the record')
    .action(async (id, options) => (await runs()).stop(id, options));
  teamCommand(group, 'answer <id> <answer>', "answer a run's open question").action(
    async (id, answer, options) => (await runs()).answer(id, answer, options),
  );
  teamCommand(group, 'allow <id>', 'allow a refused call once, with the same arguments')
    .argument('<entry>', 'its number in the log', positiveInteger)
    .action(async (id, seq, options) => (await runs()).allow(id, seq, options));
}
