// Hosts start a copy of the client, so that the folder it came from may move, change or go.
import {
  configFolder,
  deleteCredentials,
  ifPresent,
  quoteShellWord,
  realPath,
  stateFolder,
  writeText,
} from '@statewright/client';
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
import { removeFolderIfEmpty, removeOwnFile } from './files.ts';
import { listPathFolders } from './programs.ts';

const commandLink = (): string => join(homedir(), '.local', 'bin', 'statewright');

/** A desktop app may have no Node on its PATH, and an upgrade may take this one away: so it tries both. */
const SCRIPT_START = `#!/bin/sh
node=${quoteShellWord(process.execPath)}
[ -x "$node" ] || node=node
`;

export function writeLauncher(file: string, program: string): void {
  writeText(file, `${SCRIPT_START}exec "$node" ${quoteShellWord(installedPath(program))} "$@"\n`, 0o755);
}

/**
 * Codex never starts a crashed server again, and would then refuse every call. This shell keeps the host's pipes
 * open and starts another bridge on them. It gives up after five failures in a row that no signal caused.
 */
function writeBridgeLauncher(file: string): void {
  const loop = `failures=0
while :; do
  "$node" ${quoteShellWord(installedPath('statewright-hook.cjs'))} mcp "$@" && exit
  status=$?
  if [ $status -gt 128 ]; then failures=0; else failures=$((failures + 1)); fi
  [ $failures -lt 5 ] || exit $status
  sleep 0.05
done
`;
  writeText(file, SCRIPT_START + loop, 0o755);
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
  writeBridgeLauncher(join(fresh, 'bin', 'statewright-bridge'));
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
  if (linked === installedPath('bin', 'statewright')) removeOwnFile(commandLink());
  // By name, since the XDG variables may put a stack's data in the same folder.
  const parts = ['client', 'sessions', 'pinned', 'unpinned', 'mcp', 'bridges', 'compiled', 'trees'];
  for (const part of parts) removeOwnFile(join(stateFolder(), part));
  deleteCredentials();
  removeFolderIfEmpty(configFolder());
}
