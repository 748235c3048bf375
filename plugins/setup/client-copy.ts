// Hosts start a copy of the client, so that the folder it came from may move, change or go.
import { ifPresent, quoteShellWord, realPath, stateFolder, writeText } from '@statewright/client';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { installed, WINDOWS } from '../shared/program.ts';
import { pathFolders } from './programs.ts';

const link = (): string => join(homedir(), '.local', 'bin', 'statewright');

/** A desktop app may have no Node on its PATH, and an upgrade may take this one away: so it tries both. */
export function writeLauncher(file: string, program: string): void {
  const script = `#!/bin/sh
node=${quoteShellWord(process.execPath)}
[ -x "$node" ] || node=node
exec "$node" ${quoteShellWord(installed(program))} "$@"
`;
  writeText(file, script, 0o755);
}

/** Puts `statewright` where the person and the agent find it, unless something else has that name. */
function linkCommand(): string[] {
  if (WINDOWS) return [`For the "statewright" command, run: npm install --global "${installed()}"`];
  if (!ifPresent(() => lstatSync(link()))) {
    mkdirSync(dirname(link()), { recursive: true });
    symlinkSync(installed('bin', 'statewright'), link());
  }
  if (pathFolders().includes(dirname(link()))) return [];
  return [`Add ${dirname(link())} to your PATH, so that you and your agents can run "statewright".`];
}

/** Copies the built client from `source`. Gives what the person should know. */
export function installClient(source: string): string[] {
  if (!existsSync(join(source, 'statewright-hook.cjs'))) {
    throw new Error(`${source} holds no built hook. Run "npm run build" first.`);
  }
  const moving = realPath(source) !== realPath(installed());
  const fresh = moving ? `${installed()}.new` : installed();
  const old = `${installed()}.old`;
  if (moving) {
    for (const left of [fresh, old]) rmSync(left, { recursive: true, force: true });
    cpSync(source, fresh, { recursive: true });
  }
  const manifest = { name: 'statewright', type: 'module', bin: { statewright: 'statewright.js' } };
  writeText(join(fresh, 'package.json'), JSON.stringify(manifest));
  writeLauncher(join(fresh, 'bin', 'statewright'), 'statewright.js');
  writeLauncher(join(fresh, 'bin', 'statewright-hook'), 'statewright-hook.cjs');
  if (moving) {
    // Swapped in at the last moment, since an open session may start the hook meanwhile.
    ifPresent(() => renameSync(installed(), old));
    renameSync(fresh, installed());
    rmSync(old, { recursive: true, force: true });
  }
  return linkCommand();
}

export function removeClient(): void {
  const linked = ifPresent(() => lstatSync(link()))?.isSymbolicLink() && readlinkSync(link());
  if (linked === installed('bin', 'statewright')) rmSync(link());
  // By name, since the XDG variables may put a stack's data in the same folder.
  for (const part of ['client', 'sessions', 'pinned', 'mcp', 'compiled']) {
    rmSync(join(stateFolder(), part), { recursive: true, force: true });
  }
}
