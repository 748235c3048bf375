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
import { installedPath, IS_WINDOWS } from '../shared/program.ts';
import { listPathFolders } from './programs.ts';

const commandLink = (): string => join(homedir(), '.local', 'bin', 'statewright');

/** A desktop app may have no Node on its PATH, and an upgrade may take this one away: so it tries both. */
export function writeLauncher(file: string, program: string): void {
  const script = `#!/bin/sh
node=${quoteShellWord(process.execPath)}
[ -x "$node" ] || node=node
exec "$node" ${quoteShellWord(installedPath(program))} "$@"
`;
  writeText(file, script, 0o755);
}

/** Puts `statewright` where the person and the agent find it, unless something else has that name. */
function linkCommand(): string[] {
  if (IS_WINDOWS) return [`For the "statewright" command, run: npm install --global "${installedPath()}"`];
  if (!ifPresent(() => lstatSync(commandLink()))) {
    mkdirSync(dirname(commandLink()), { recursive: true });
    symlinkSync(installedPath('bin', 'statewright'), commandLink());
  }
  if (listPathFolders().includes(dirname(commandLink()))) return [];
  return [`Add ${dirname(commandLink())} to your PATH, so that you and your agents can run "statewright".`];
}

/** Copies the built client from `source`. Gives what the person should know. */
export function installClient(source: string): string[] {
  if (!existsSync(join(source, 'statewright-hook.cjs'))) {
    throw new Error(`${source} holds no built hook. Run "npm run build" first.`);
  }
  const moving = realPath(source) !== realPath(installedPath());
  const fresh = moving ? `${installedPath()}.new` : installedPath();
  const old = `${installedPath()}.old`;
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
    ifPresent(() => renameSync(installedPath(), old));
    renameSync(fresh, installedPath());
    rmSync(old, { recursive: true, force: true });
  }
  return linkCommand();
}

export function removeClient(): void {
  const linked = ifPresent(() => lstatSync(commandLink()))?.isSymbolicLink() && readlinkSync(commandLink());
  if (linked === installedPath('bin', 'statewright')) rmSync(commandLink());
  // By name, since the XDG variables may put a stack's data in the same folder.
  for (const part of ['client', 'sessions', 'pinned', 'mcp', 'compiled']) {
    rmSync(join(stateFolder(), part), { recursive: true, force: true });
  }
}
