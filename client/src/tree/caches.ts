// What tools leave in a project. While git does not track these, they are never part of a fingerprint.
import type { GitPath } from './git.ts';

const CACHE_FOLDERS =
  `node_modules bower_components .pnpm-store .npm .nyc_output .next .nuxt .svelte-kit .turbo .parcel-cache
  .vite __pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv *.egg-info htmlcov .gradle
  .dart_tool .phpunit.cache .zig-cache .terraform`.split(/\s+/);

const CACHE_FILES =
  `*.pyc .coverage .coverage.* coverage.xml coverage.out lcov.info junit.xml .testmondata *.tsbuildinfo
  .eslintcache .stylelintcache .phpunit.result.cache .rspec_status npm-debug.log .DS_Store Thumbs.db .*.swp .*.swo
  .#* *~`.split(/\s+/);

/** In the syntax of .gitignore. A dependency folder is often a symlink, so none ends in a slash. */
export const CACHE_PATTERNS = [...CACHE_FOLDERS, ...CACHE_FILES];

const CACHE_NAME = new RegExp(
  `(^|/)(${CACHE_PATTERNS.join('|').replaceAll('.', '\\.').replaceAll('*', '[^/]*')})(/|$)`,
);

export const isCachePath = (path: GitPath): boolean => CACHE_NAME.test(path);

/** A folder with one of these is a cache whatever its name: a virtual environment, or Cargo's `target`. */
export const CACHE_MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG'];
