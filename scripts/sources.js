import { createHash } from 'node:crypto';
import { readFile, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Holds the fingerprint of the sources that dist/ was last built from in full. */
export const BUILT = join(root, 'dist', '.built');

const NOT_SHIPPED = /^(node_modules|dist|fixtures|testing)$|\.test\.tsx?$/;

async function filesIn(folder) {
  const files = [];
  for (const entry of await readdir(join(root, folder), { withFileTypes: true })) {
    if (NOT_SHIPPED.test(entry.name)) continue;
    const path = join(folder, entry.name);
    if (entry.isDirectory()) files.push(...(await filesIn(path)));
    else if (entry.isFile()) files.push(path);
  }
  return files;
}

/** Changes whenever something that goes into dist/ does. */
export async function fingerprint() {
  const { workspaces } = JSON.parse(await readFile(join(root, 'package.json'), 'utf8'));
  const files = await Promise.all([...workspaces, 'scripts'].map(filesIn));
  const hash = createHash('sha256');
  for (const file of ['package.json', 'package-lock.json', ...files.flat().sort()])
    hash.update(`${file}\0`).update(await readFile(join(root, file)));
  return hash.digest('hex');
}
