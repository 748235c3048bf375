import { CONFIG_FILE, findProject, readConfig } from '@statewright/client';
import { runCommand } from '@statewright/client/run-command';

const MAX_LINES = 60;
const MAX_CHARACTERS = 10_000;

/** Runs one command of a check, prints the end of its output, and gives its exit status. */
async function runAndPrint(command: string, cwd: string): Promise<number> {
  const { output, exitCode = 1 } = await runCommand(command, {
    cwd,
    env: process.env,
    maxCharacters: MAX_CHARACTERS,
  });
  const tail = output.split('\n').slice(-MAX_LINES).join('\n');
  if (tail !== output) console.log('(Only the end is shown. Run the command itself for all of it.)');
  if (tail) console.log(tail);
  return exitCode;
}

export async function runCheck(name: string): Promise<void> {
  const { root } = findProject(process.cwd());
  const checks = new Map(Object.entries(readConfig(root).checks ?? {}));
  const commands = checks.get(name);
  if (!commands) {
    const example = JSON.stringify({ checks: { [name]: ['npm test'] } });
    const hint =
      checks.size > 0 ? `It binds: ${[...checks.keys()].join(', ')}.` : `Add one, such as ${example}.`;
    throw new Error(`${CONFIG_FILE} in ${root} has no check "${name}". ${hint}`);
  }
  for (const command of commands) {
    console.log(`$ ${command}`);
    process.exitCode = await runAndPrint(command, root);
    if (process.exitCode !== 0)
      return console.log(`The check "${name}" failed with exit code ${process.exitCode}.`);
  }
  console.log(`The check "${name}" passed.`);
}
