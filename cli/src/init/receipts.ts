// Sets a repository up so that receipts go along with each push, and CI can check them.
import { errorMessage, quoteShellWord, readText, writeText } from '@statewright/client';
import { RECEIPT_SCRIPT } from '@statewright/client/late-receipt';
import { chmodSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { requestPublicKeys } from '../receipts/gateway.ts';
import { KEY_FILE } from '../receipts/policy.ts';
import type { GitRepository } from '../receipts/repository.ts';

const formatScript = (program: string): string => `#!/bin/sh
# Sends the Statewright receipts of what is being pushed. Remove this file to stop that.
if command -v statewright >/dev/null; then exec statewright receipt --push "$1"; fi
exec ${quoteShellWord(process.execPath)} ${quoteShellWord(program)} receipt --push "$1"
`;

/** It names no path of this machine, since a hook may be committed. It never stops a push, and hands its input on. */
const HOOK_LINES = `# Statewright: receipts go along with the commits.
statewright_script="$(git rev-parse --git-common-dir)/${RECEIPT_SCRIPT}"
statewright_refs="$(cat)"
if [ -n "$statewright_refs" ]; then
  if [ -f "$statewright_script" ]; then echo "$statewright_refs" | sh "$statewright_script" "$1" || true; fi
  exec <<STATEWRIGHT_REFS
$statewright_refs
STATEWRIGHT_REFS
fi
`;

/** Gives what the person must still do, if the hook could not be added to. */
async function installPushHook(git: GitRepository): Promise<string | undefined> {
  const gitFolder = resolve(git.root, await git.run(['rev-parse', '--git-common-dir']));
  writeText(join(gitFolder, RECEIPT_SCRIPT), formatScript(realpathSync(process.argv[1] ?? '')));
  // Husky rewrites the hooks in its "_" folder, and runs the file of the same name beside that.
  const hook = resolve(git.root, await git.run(['rev-parse', '--git-path', 'hooks/pre-push'])).replace(
    '/.husky/_/',
    '/.husky/',
  );
  const saved = readText(hook) ?? '#!/bin/sh\n';
  if (saved.includes(RECEIPT_SCRIPT)) return undefined;
  const [firstLine = ''] = /^#!.*\n?/.exec(saved) ?? [];
  const isShared =
    !!(await git.ask(['config', '--global', 'core.hooksPath'])) && !hook.startsWith(`${git.root}/`);
  if (isShared || saved.includes('\0') || (firstLine && !/\b(?:ba|da|z)?sh\b/.test(firstLine)))
    return `Have ${hook} run: sh "$(git rev-parse --git-common-dir)/${RECEIPT_SCRIPT}" "$1"`;
  writeText(hook, `${firstLine.replace(/(?<=.)\n?$/, '\n')}${HOOK_LINES}${saved.slice(firstLine.length)}`);
  chmodSync(hook, 0o755);
  return undefined;
}

/** A key that is committed already stays: replacing it is a decision for a person. */
async function saveKey(root: string): Promise<string | undefined> {
  if (readText(join(root, KEY_FILE)) !== undefined) return undefined;
  try {
    writeText(join(root, KEY_FILE), await requestPublicKeys({}));
    return undefined;
  } catch (error) {
    return `Run init again once you are connected, to save the key that checks receipts. ${errorMessage(error)}`;
  }
}

/** Gives the steps that are left to the person. */
export const setUpReceipts = async (git: GitRepository): Promise<string[]> =>
  [await installPushHook(git), await saveKey(git.root)].filter((step) => step !== undefined);
