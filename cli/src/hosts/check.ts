import { CONFIG_FILE, findProject, readConfig } from '@statewright/client';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout } from 'node:timers/promises';

const TAIL_LINES = 60;
const TAIL_CHARACTERS = 8000;
const DRAIN_MS = 2000;

/** Workflows read a command as Bash does. */
const SHELL = existsSync('/bin/bash') ? '/bin/bash' : true;

async function run(command: string, cwd: string): Promise<number> {
  const child = spawn(command, { cwd, shell: SHELL, stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  let length = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      length += text.length;
      output = (output + text).slice(-TAIL_CHARACTERS);
    });
  }
  const closed = new Promise((resolve) => child.on('close', resolve));
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  // A server that the command left running would hold the pipes open.
  await Promise.race([closed, setTimeout(DRAIN_MS, undefined, { ref: false })]);
  child.stdout.destroy();
  child.stderr.destroy();
  const tail = output.trimEnd().split('\n').slice(-TAIL_LINES).join('\n');
  if (length > output.length || tail !== output.trimEnd())
    console.log('(Only the end is shown. Run the command itself for all of it.)');
  if (tail) console.log(tail);
  return code ?? 128 + constants.signals[signal];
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
    process.exitCode = await run(command, root);
    if (process.exitCode !== 0)
      return console.log(`The check "${name}" failed with exit code ${process.exitCode}.`);
  }
  console.log(`The check "${name}" passed.`);
}
