import { HOST_PROFILES } from '@statewright/engine/hosts';
import { Option, type Command } from 'commander';
import { positiveInteger } from './flags.ts';

const HOSTS = HOST_PROFILES.map(({ name }) => name).join(', ');

export function registerHosts(program: Command): void {
  program
    .command('setup')
    .description('connect the coding agents on this machine to a gateway')
    .argument('[host...]', `${HOSTS} (default: all that are installed)`)
    .option('--url <url>', "the gateway's address (default: STATEWRIGHT_GATEWAY_URL, or the one stored)")
    .option('--code <code>', "a one-time code from the editor's Connect page, which fetches the key")
    .option('--key <key>', 'an agent key (default: STATEWRIGHT_API_KEY, the one stored, or it is asked for)')
    .option('--command-hooks', 'start a process for each hook, for sessions that run without our MCP server')
    .option('--remove', 'take Statewright out of their settings again')
    .action(async (hosts, options) => (await import('../hosts/setup.ts')).runSetup(hosts, options));
  program
    .command('doctor')
    .description('try each installed hook, and say how to mend what is wrong')
    .argument('[host...]', `${HOSTS} (default: all that are installed)`)
    .action(async (hosts) => (await import('../hosts/doctor.ts')).runDoctor(hosts));
  program
    .command('release')
    .description("free this project's sessions from their workflows, even with the gateway down")
    .action(async () => (await import('../hosts/release.ts')).releaseProject());
  program
    .command('check <name>')
    .description("run one of the project's checks, such as tests, in all of its packages")
    .action(async (name) => (await import('../hosts/check.ts')).runCheck(name));
  program
    .command('undo')
    .description('put back the changes that broke a rule of the run, after saving what that replaces')
    .option('--to <state>', 'put back all files as they were when this state was last entered')
    .addOption(new Option('--back <id>', 'get back what an earlier undo replaced').conflicts(['to', 'run']))
    .option('--run <id>', "the run (default: this project's run in progress, or its latest)")
    .action(async (options) => (await import('../hosts/undo.ts')).undoChanges(options));
  program
    .command('wait [run]')
    .description(
      'wait until a pending approval is decided; exits 0 if approved, 1 if not, 3 on timeout, 4 if it cannot tell',
    )
    .option('--timeout <seconds>', 'give up after this long', positiveInteger)
    .action(async (run, options) => (await import('../hosts/wait.ts')).waitForApproval(run, options));
}
