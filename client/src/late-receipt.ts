// A run that finishes when the agent's turn ends has no receipt yet when the agent pushes. So it is sent afterwards.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { askGit, type Environment } from './tree/git.ts';

/** In the repository's git folder. `statewright init` writes it, and the pre-push hook runs it. */
export const RECEIPT_SCRIPT = 'statewright-push-receipts';

/** Does nothing unless `init` has set this clone up and its commit is already on the remote. */
export async function sendLateReceipt(root: string, env: Environment): Promise<void> {
  const ask = async (...args: string[]) => (await askGit(args, { cwd: root, env }))?.toString().trim();
  const script = join(resolve(root, (await ask('rev-parse', '--git-common-dir')) ?? '.git'), RECEIPT_SCRIPT);
  if (!existsSync(script)) return;
  const branch = await ask(
    'for-each-ref',
    '--points-at=HEAD',
    '--count=1',
    '--format=%(refname:lstrip=2)',
    'refs/remotes',
  );
  const [remote] = branch?.split('/') ?? [];
  if (!remote) return;
  // A slow remote must not hold up the end of the turn.
  spawn('sh', [script, remote], {
    cwd: root,
    env: { ...env, GIT_TERMINAL_PROMPT: '0' },
    detached: true,
    stdio: 'ignore',
  })
    .on('error', () => {})
    .unref();
}
