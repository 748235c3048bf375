export interface PatchedFile {
  path: string;
  effect: 'add' | 'update' | 'delete';
  movedTo?: string;
  added: number;
  removed: number;
}

export type Patch = { files: PatchedFile[] } | { error: string };

const HEADER = /^\*\*\* (Add File|Update File|Delete File|Move to):(.*)$/s;
const EFFECTS = { 'Add File': 'add', 'Update File': 'update', 'Delete File': 'delete' } as const;

/** Reads the `*** Begin Patch` format of Codex and opencode, as leniently as they do. */
export function readPatch(text: string): Patch {
  const lines = text.split(/\r?\n/);
  const begin = lines.findIndex((line) => line.trim() === '*** Begin Patch');
  const end = lines.findLastIndex((line) => line.trim() === '*** End Patch');
  if (begin < 0 || end < begin)
    return { error: 'it must stand between "*** Begin Patch" and "*** End Patch"' };

  const files: PatchedFile[] = [];
  for (const line of lines.slice(begin + 1, end)) {
    const file = files.at(-1);
    // The hosts take an indented header too, so missing one would hide a file.
    const [, kind, rest = ''] = HEADER.exec(line.trim()) ?? [];
    const path = rest.trim();
    if (kind && !path) return { error: `"${kind}" names no file` };
    if (kind === 'Move to') {
      if (file?.effect !== 'update' || file.movedTo) return { error: '"Move to" must follow "Update File"' };
      file.movedTo = path;
    } else if (kind)
      files.push({ path, effect: EFFECTS[kind as keyof typeof EFFECTS], added: 0, removed: 0 });
    else if (file && line.startsWith('+')) file.added++;
    else if (file && line.startsWith('-')) file.removed++;
  }
  return files.length > 0 ? { files } : { error: 'it names no file' };
}
