// The workflows that a repository keeps as files. The gateway reads them; here they are only collected.
import type { RepositorySettings } from '@statewright/api';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, readText } from './files.ts';
import { findMainCheckout } from './project.ts';

export const WORKFLOWS_FOLDER = '.statewright/workflows';
export const WORKFLOW_FILE = /^[^.].*\.(?:jsonc?|ya?ml)$/i;

const MAX_FILES = 50;
const MAX_KIB = 256;

/** A worktree with no such folder takes that of the main checkout. Throws if they are past the limits. */
export function readWorkflowFiles(root: string): RepositorySettings['workflow_files'] {
  for (const checkout of [root, findMainCheckout(root) ?? []].flat()) {
    const folder = join(checkout, WORKFLOWS_FOLDER);
    const names = ifPresent(() => readdirSync(folder))?.filter((name) => WORKFLOW_FILE.test(name));
    if (!names) continue;
    const bytes = names.reduce((total, name) => total + statSync(join(folder, name)).size, 0);
    if (names.length > MAX_FILES || bytes > MAX_KIB * 1024)
      throw new Error(
        `${WORKFLOWS_FOLDER} may hold at most ${MAX_FILES} workflow files, of ${MAX_KIB} KiB together.`,
      );
    return names.sort().map((name) => ({ name, text: readText(join(folder, name)) ?? '' }));
  }
  return undefined;
}
