// Reads, edits and compares git's tree objects. A submodule's commit counts as the folder that it holds.
import type { GitPath } from './git.ts';
import type { ObjectStore } from './object-store.ts';

export const MODES = {
  file: '100644',
  executable: '100755',
  symlink: '120000',
  folder: '40000',
  submodule: '160000',
} as const;

export interface TreeEntry {
  mode: string;
  id: string;
}

/** A tree's entries by name, each in git's own encoding, since most of them are only copied or compared. */
type Listing = Map<GitPath, string>;

/** New entries by path. Undefined removes one. */
export type TreeEdits = Map<GitPath, TreeEntry | undefined>;

export interface EntryChange {
  path: GitPath;
  before?: TreeEntry;
  after?: TreeEntry;
}

const encodeEntry = (name: GitPath, { mode, id }: TreeEntry): string =>
  `${mode} ${name}\0${Buffer.from(id, 'hex').toString('latin1')}`;

const decodeEntry = (encoded: string | undefined): TreeEntry | undefined =>
  encoded === undefined
    ? undefined
    : {
        mode: encoded.slice(0, encoded.indexOf(' ')),
        id: Buffer.from(encoded.slice(encoded.indexOf('\0') + 1), 'latin1').toString('hex'),
      };

async function readListing(store: ObjectStore, treeId: string | undefined): Promise<Listing> {
  const listing: Listing = new Map();
  if (treeId === undefined) return listing;
  const text = (await store.read(treeId))?.content.toString('latin1');
  if (text === undefined)
    throw new Error('The saved files of this run are not on this machine. Start a new run.');
  for (let offset = 0; offset < text.length;) {
    const nameEnd = text.indexOf('\0', offset);
    const end = nameEnd + 1 + treeId.length / 2;
    listing.set(text.slice(text.indexOf(' ', offset) + 1, nameEnd), text.slice(offset, end));
    offset = end;
  }
  return listing;
}

function encodeListing(listing: Listing): Buffer {
  // Git sorts a folder as if its name ended in a slash.
  const sorted = [...listing]
    .map(([name, encoded]) => ({ encoded, key: encoded.startsWith(MODES.folder) ? `${name}/` : name }))
    .sort((a, b) => (a.key < b.key ? -1 : 1));
  return Buffer.from(sorted.map(({ encoded }) => encoded).join(''), 'latin1');
}

/** The tree that an entry holds. A file holds none, and neither does a submodule that was never fetched. */
async function findSubtree(store: ObjectStore, entry: TreeEntry | undefined): Promise<string | undefined> {
  if (entry?.mode === MODES.folder) return entry.id;
  if (entry?.mode !== MODES.submodule) return undefined;
  return /^tree (\w+)/.exec((await store.read(entry.id))?.content.toString() ?? '')?.[1];
}

async function editListing(
  store: ObjectStore,
  treeId: string | undefined,
  edits: TreeEdits,
  save: (tree: Buffer) => string,
): Promise<Listing> {
  const listing = await readListing(store, treeId);
  const editsByFolder = new Map<GitPath, TreeEdits>();
  for (const [path, entry] of edits) {
    const slash = path.indexOf('/');
    if (slash >= 0) {
      const name = path.slice(0, slash);
      editsByFolder.set(name, (editsByFolder.get(name) ?? new Map()).set(path.slice(slash + 1), entry));
    } else if (entry) listing.set(path, encodeEntry(path, entry));
    else listing.delete(path);
  }
  for (const [name, innerEdits] of editsByFolder) {
    // A file has taken the folder's place.
    if (edits.get(name)) continue;
    const existing = decodeEntry(listing.get(name));
    const inner = await editListing(
      store,
      existing?.mode === MODES.folder ? existing.id : undefined,
      innerEdits,
      save,
    );
    if (inner.size > 0)
      listing.set(name, encodeEntry(name, { mode: MODES.folder, id: save(encodeListing(inner)) }));
    else listing.delete(name);
  }
  return listing;
}

/** Stores the edited tree and gives its id. Without `treeId`, it starts from an empty tree. */
export async function editTree(
  store: ObjectStore,
  treeId: string | undefined,
  edits: TreeEdits,
): Promise<string> {
  if (treeId !== undefined && edits.size === 0) return treeId;
  const save = (tree: Buffer): string => store.addTree(tree);
  return save(encodeListing(await editListing(store, treeId, edits, save)));
}

/** Stores a tree of only these entries where git can read it too, and gives its id. */
export async function writeGitTree(store: ObjectStore, entries: TreeEdits): Promise<string> {
  const save = (tree: Buffer): string => store.write('tree', tree);
  return save(encodeListing(await editListing(store, undefined, entries, save)));
}

export type EntryFinder = (path: GitPath) => Promise<TreeEntry | undefined>;

/** Looks up paths in one tree, reading each folder once. */
export function createEntryFinder(store: ObjectStore, treeId: string): EntryFinder {
  const listings = new Map<GitPath, Listing>();
  return async function findEntry(path) {
    const slash = path.lastIndexOf('/');
    const folder = path.slice(0, Math.max(slash, 0));
    let listing = listings.get(folder);
    if (!listing) {
      listing = await readListing(
        store,
        slash < 0 ? treeId : await findSubtree(store, await findEntry(folder)),
      );
      listings.set(folder, listing);
    }
    return decodeEntry(listing.get(path.slice(slash + 1)));
  };
}

/** The files that differ between two trees. */
export async function diffTrees(
  store: ObjectStore,
  beforeId: string | undefined,
  afterId: string | undefined,
  prefix: GitPath = '',
): Promise<EntryChange[]> {
  if (beforeId === afterId) return [];
  const beforeListing = await readListing(store, beforeId);
  const afterListing = await readListing(store, afterId);
  const changes: EntryChange[][] = [];
  for (const name of [...new Set([...beforeListing.keys(), ...afterListing.keys()])].sort()) {
    if (beforeListing.get(name) === afterListing.get(name)) continue;
    const [before, after] = [decodeEntry(beforeListing.get(name)), decodeEntry(afterListing.get(name))];
    const [beforeTree, afterTree] = [await findSubtree(store, before), await findSubtree(store, after)];
    const file = {
      path: prefix + name,
      before: beforeTree ? undefined : before,
      after: afterTree ? undefined : after,
    };
    if (file.before || file.after) changes.push([file]);
    changes.push(await diffTrees(store, beforeTree, afterTree, `${prefix}${name}/`));
  }
  return changes.flat();
}

export const listBlobIds = (changes: EntryChange[]): string[] =>
  changes
    .flatMap(({ before, after }) => [before, after])
    .flatMap((entry) => (entry && entry.mode !== MODES.submodule ? [entry.id] : []));
