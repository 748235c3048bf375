import { CONFIG_FILE, findProject, readConfig, realPath } from '@statewright/client';
import { resolveChecks } from '@statewright/client/checks';
import { runCommand } from '@statewright/client/run-command';
import { listAllPackages, selectSuites } from '@statewright/engine/internal';

const MAX_LINES = 60;
const MAX_CHARACTERS = 10_000;

/** Runs one command of a check, prints the end of its output, and gives its exit status. */
async function runAndPrint(command: string, cwd: string): Promise<number> {
  const { output, exitCode = 1 } = await runCommand(command, {
    cwd,
    env: process.env,
    maxCharacters: MAX_CHARACTERS,
    throughFile: true,
  });
  const tail = output.split('\n').slice(-MAX_LINES).join('\n');
  if (tail !== output) console.log('(Only the end is shown. Run the command itself for all of it.)');
  if (tail) console.log(tail);
  return exitCode;
}

export async function runCheck(name: string): Promise<void> {
  const { root } = findProject(process.cwd());
  const all = await resolveChecks(root, readConfig(root, realPath('.')), process.env);
  const checks = all.filter(({ suites }) => suites.length > 0);
  const check = checks.find((one) => one.name === name);
  if (!check) {
    const example = JSON.stringify({ checks: { [name]: ['npm test'] } });
    const others = checks.length > 0 ? ` It has: ${checks.map((one) => one.name).join(', ')}.` : '';
    throw new Error(
      `${root} has no check "${name}".${others} Add one to ${CONFIG_FILE}, such as ${example}.`,
    );
  }
  for (const {
    commands: [command = ''],
  } of selectSuites(check, listAllPackages(check))) {
    console.log(`$ ${command}`);
    process.exitCode = await runAndPrint(command, root);
    if (process.exitCode !== 0)
      return console.log(`The check "${name}" failed with exit code ${process.exitCode}.`);
  }
  console.log(`The check "${name}" passed.`);
}
