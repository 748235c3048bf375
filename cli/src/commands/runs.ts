import type { Command } from 'commander';
import { positiveInteger, addGatewayCommand } from './flags.ts';

const loadRuns = () => import('../team/runs.ts');

export function registerRuns(program: Command): void {
  const group = program.command('runs').description('list, follow and stop runs');
  addGatewayCommand(group, 'list', 'list runs, newest first', true)
    .option('--workflow <name>', 'only of this workflow')
    .option('--status <status>', 'active, waiting, paused, completed, failed or abandoned')
    .option('--limit <count>', 'at most this many', positiveInteger, 20)
    .action(async (options) => (await loadRuns()).listRuns(options));
  addGatewayCommand(group, 'show <id>', 'show where a run is and what it has done').action(
    async (id, options) => (await loadRuns()).showRun(id, options),
  );
  addGatewayCommand(group, 'tail <id>', "print a run's log and follow it until the run ends")
    .option('--no-follow', 'stop at the end of the log')
    .action(async (id, options) => (await import('../team/tail.ts')).tailRun(id, options));
  addGatewayCommand(group, 'report <id>', 'show what a run cost, state by state').action(
    async (id, options) => (await loadRuns()).showCostReport(id, options),
  );
  addGatewayCommand(group, 'stop <id>', 'end a run')
    .option('--reason <text>', 'why, for the record')
    .action(async (id, options) => (await loadRuns()).stopRun(id, options));
  addGatewayCommand(group, 'answer <id> <answer>', "answer a run's open question")
    .option(
      '--question <id>',
      "which one, as `runs show` gives it; needed after a run's first",
      positiveInteger,
    )
    .action(async (id, answer, options) => (await loadRuns()).answerQuestion(id, answer, options));
  addGatewayCommand(group, 'allow <id>', 'allow a refused call once, with the same arguments')
    .argument('<entry>', 'its number in the log', positiveInteger)
    .option('--withdraw', 'take it back, if the agent has not made the call yet')
    .action(async (id, seq, options) => (await loadRuns()).allowCallOnce(id, seq, options));
}
