const BUILD_OUTPUT = new RegExp(
  String.raw`(?:^|/)(?:node_modules|dist|build|out|target|obj|bin|coverage|htmlcov|vendor|tmp|__pycache__|test-results|` +
    String.raw`playwright-report|\.?venv|\.(?:next|nuxt|output|svelte-kit|turbo|vite|cache|parcel-cache|gradle|build|tox|nox|` +
    String.raw`nyc_output|coverage|eggs|hypothesis|eslintcache|DS_Store|\w+_cache)|` +
    String.raw`[^/]*\.(?:egg-info|pyc|o|class|log|out|test|tsbuildinfo|tmp))(?:/|$)`,
);

/** Whether a path, by its name, holds what a build or an install makes again. */
export const isBuildOutput = (path: string): boolean => BUILD_OUTPUT.test(path);
