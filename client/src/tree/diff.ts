// The diff that an approver reads.
import { MAX_DIFF_CHARACTERS, MAX_FILE_DIFF_CHARACTERS, type FileDiff } from '@statewright/api/diffs';
import { structuredPatch } from 'diff';
import { toDisplayPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';
import { listBlobIds, type EntryChange, type TreeEntry } from './tree-objects.ts';

const MAX_FILES = 200;
const MAX_FILE_BYTES = 1024 * 1024;
/** Finding a diff takes time in proportion to the square of this. */
const MAX_CHANGED_LINES = 2000;

const SECRET_NAME =
  /(?:^|\/)(?:\.env(?:rc|[.-](?!(?:example|sample|template|dist)$)[^/]*)?|\.dev\.vars|\.(?:npmrc|pypirc|netrc|pgpass|htpasswd|git-credentials)|id_(?:rsa|dsa|ecdsa|ed25519)|kubeconfig|credentials|[^/]*(?:secrets?|credentials?|service[-_]?account)[^/]*\.(?:json|ya?ml|toml|ini|txt|cfg|conf|properties|xml)|(?:\.ssh|\.aws|\.gnupg|\.?secrets)\/[^/]*(?<!\.(?:[cm]?[jt]sx?|py|go|rs|rb|java)))$|\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|tfvars|tfstate)$/i;
const PRIVATE_KEY = /^-----BEGIN [A-Z ]*PRIVATE KEY/m;
const GENERATED_NAME =
  /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum)$|\.(?:lock|min\.js|min\.css|js\.map)$/;

type Contents = Omit<FileDiff, 'path'>;

const hide = (hidden: FileDiff['hidden']): Contents => ({ patch: '', hidden });

/** Cuts between lines, since the gateway might not recognise half of a secret. */
function takeLines(lines: string[], room: number): Contents {
  let length = 0;
  const end = lines.findIndex((line) => (length += line.length + 1) > room);
  if (end < 0) return { patch: lines.join('\n') };
  return end < 2
    ? hide('too_large')
    : { patch: lines.slice(0, end).join('\n'), lines_cut: lines.length - end };
}

async function compareFile(store: ObjectStore, change: EntryChange, room: number): Promise<Contents> {
  const read = async (entry: TreeEntry | undefined): Promise<string | undefined> =>
    entry ? (await store.read(entry.id, MAX_FILE_BYTES))?.content.toString() : '';
  const [before, after] = [await read(change.before), await read(change.after)];
  if (before === undefined || after === undefined) return hide('too_large');
  if (before.includes('\0') || after.includes('\0')) return hide('binary');
  if (PRIVATE_KEY.test(before) || PRIVATE_KEY.test(after)) return hide('secret');
  const maxEditLength = before && after ? MAX_CHANGED_LINES : Infinity;
  const patch = structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength });
  if (!patch) return hide('too_large');
  const lines = patch.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.map((line) => line.replace(/\r$/, '')),
  ]);
  return takeLines(lines, Math.min(room, MAX_FILE_DIFF_CHARACTERS));
}

/** The files get room in the order given. One that is not to be shared is never read. */
export async function buildDiff(
  store: ObjectStore,
  changes: EntryChange[],
  isShared: boolean,
): Promise<FileDiff[]> {
  if (isShared) await store.keep(listBlobIds(changes.slice(0, MAX_FILES)));
  const files: FileDiff[] = [];
  let room = MAX_DIFF_CHARACTERS;
  const describeContents = async (change: EntryChange, path: string): Promise<Contents> => {
    if (!isShared) return hide('not_shared');
    if (SECRET_NAME.test(path)) return hide('secret');
    if (GENERATED_NAME.test(path)) return hide('generated');
    return files.length < MAX_FILES ? compareFile(store, change, room) : hide('too_large');
  };
  for (const change of changes) {
    const path = toDisplayPath(change.path);
    const contents = await describeContents(change, path);
    room -= contents.patch.length;
    files.push({ path, ...contents });
  }
  return files;
}
