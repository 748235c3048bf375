import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterEach, beforeEach, vi } from 'vitest';

const OURS = /^(STATEWRIGHT_|XDG_|CLAUDE|CODEX_|PI_)/;

/** Gives each test an empty HOME and a project folder, with nothing of this machine's settings. */
export function useScratch() {
  const scratch = {
    top: '',
    home: '',
    root: '',
    path: (file) => resolve(scratch.root, file),
    write(file, content) {
      mkdirSync(dirname(scratch.path(file)), { recursive: true });
      writeFileSync(scratch.path(file), content);
      return scratch.path(file);
    },
  };
  beforeEach(() => {
    scratch.top = realpathSync(mkdtempSync(join(tmpdir(), 'statewright-client-')));
    scratch.home = join(scratch.top, 'home');
    scratch.root = join(scratch.top, 'my project');
    for (const folder of [scratch.home, join(scratch.root, '.git')]) mkdirSync(folder, { recursive: true });
    for (const name of Object.keys(process.env)) if (OURS.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv('HOME', scratch.home);
    vi.stubEnv('STATEWRIGHT_HOOK_TIMEOUT_MS', '50000');
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    rmSync(scratch.top, { recursive: true, force: true });
  });
  return scratch;
}
