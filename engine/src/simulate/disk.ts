// The files of a simulated project. It has no contents, only what the user's machine would report of them.
import type { Place } from '../calls/paths.ts';
import { hashText } from '../files/hash.ts';
import type { Checkout } from '../tree/checkout.ts';
import type { ChangedFile, TreeObservation, Weakening } from '../tree/facts.ts';

export const SIMULATED_PLACE: Place = {
  root: '/project',
  cwd: '/project',
  home: '/home/user',
  temp: ['/tmp'],
};

export interface FileChange {
  path: string;
  /** `restored` puts the file back as it was at the start. */
  status?: ChangedFile['status'] | 'restored';
  added?: number;
  removed?: number;
  role?: ChangedFile['role'];
  weakens?: Weakening['kind'];
}

/** The files that differ from the start. `weakenedIn` is the version of a file that last weakened its tests. */
export type Disk = ReadonlyMap<string, ChangedFile & { weakens?: Weakening['kind']; weakenedIn?: string }>;

export const UNCHANGED_DISK: Disk = new Map();

const TEST_PATH = /(?:^|[/._-])(?:tests?|specs?)[/._-]|Tests?\.\w+$/;

const WEAKENING_DETAILS: Record<Weakening['kind'], string> = {
  changed: 'changes an existing test',
  skipped: 'skips a test',
  removed: 'removes a test',
  settings: 'changes which tests run',
};

export const getFingerprint = (disk: Disk): string =>
  hashText(JSON.stringify([...disk.values()].map(({ path, version }) => [path, version]).sort()));

/** `version` must differ from that of every earlier change. */
export function changeFiles(disk: Disk, changes: readonly FileChange[], version: string): Disk {
  const changed = new Map(disk);
  for (const { path, status = 'modified', weakens, ...change } of changes) {
    const before = changed.get(path);
    if (status === 'restored' || (status === 'deleted' && before?.status === 'added')) {
      changed.delete(path);
      continue;
    }
    const { added = status === 'deleted' ? 0 : 1, removed = status === 'added' ? 0 : 1 } = change;
    const role =
      change.role ??
      before?.role ??
      (weakens === 'settings' ? 'settings' : weakens || TEST_PATH.test(path) ? 'test' : undefined);
    changed.set(path, {
      ...before,
      path,
      status: before?.status === 'added' ? 'added' : status,
      version: status === 'deleted' ? '' : version,
      added: (before?.added ?? 0) + added,
      removed: (before?.removed ?? 0) + removed,
      recent: { added, removed },
      ...(role && { role }),
      ...(weakens && { weakens, weakenedIn: version }),
    });
  }
  return changed;
}

/** Gives the disk that had this fingerprint. */
export type DiskFinder = (fingerprint: string | undefined) => Disk;

/** What `statewright undo` does: each file that broke a rule is again what it was before. */
export function undoViolations(disk: Disk, checkout: Checkout | undefined, findDisk: DiskFinder): Disk {
  const undone = new Map(disk);
  for (const { path, restore } of checkout?.violations ?? []) {
    const earlier = findDisk(restore).get(path);
    if (earlier) undone.set(path, earlier);
    else undone.delete(path);
  }
  return undone;
}

/** `testsWritten` is the disk that the last state that writes tests left. Tests that it changed are not weakened. */
export function observeDisk(disk: Disk, testsWritten: Disk): TreeObservation {
  const files = [...disk.values()].map(({ weakens, weakenedIn, ...file }) => file);
  const weakened = [...disk.values()].flatMap(({ path, weakens: kind, weakenedIn }) =>
    !kind || (kind === 'changed' && testsWritten.get(path)?.weakenedIn === weakenedIn)
      ? []
      : { path, kind, detail: WEAKENING_DETAILS[kind] },
  );
  return {
    root: SIMULATED_PLACE.root,
    id: getFingerprint(disk),
    changes: { since: getFingerprint(UNCHANGED_DISK), files, weakened },
  };
}
