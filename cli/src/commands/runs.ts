import type { Command } from 'commander';
import { positiveInteger, addGatewayCommand } from './flags.ts';

const loadRuns = () => import('../team/runs.ts');

const addFilters = (command: Command): Command =>
  command
    .option('--workflow <name>', 'only of this workflow')
    .option('--status <status>', 'active, waiting, paused, completed, failed or abandoned')
    .option('--repository <remote>', 'only in the repository with this remote')
    .option('--branch <name>', 'only those that started on this branch')
    .option('--commit <id>', 'only those that started from this commit')
    .option('--owner <name>', "only this person's")
    .option('--since <day>', 'started on this day, such as 2026-12-24, or later (UTC)')
    .option('--until <day>', 'started on this day or earlier')
    .option(
      '--search <words>',
      "each word must be in the run's id, owner, workflow, repository, branch or task",
    );

export function registerRuns(program: Command): void {
  const group = program.command('runs').description('list, follow and stop runs');
  addFilters(
    addGatewayCommand(group, 'insights', 'total the runs: finished, sent back, tests weakened, time waited'),
  ).action(async (options) => (await loadRuns()).showInsights(options));
  addFilters(addGatewayCommand(group, 'list', 'list runs, newest first', true))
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
