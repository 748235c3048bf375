import { defaultServerConditions } from 'vite';
import { defineConfig } from 'vitest/config';

const suite = (name, include, testTimeout) => ({
  extends: true,
  test: { name, include, testTimeout, hookTimeout: 120_000 },
});

export default defineConfig({
  ssr: {
    resolve: {
      conditions: ['@statewright/source', ...defaultServerConditions.filter((name) => name !== 'module')],
    },
  },
  test: {
    exclude: ['**/node_modules/**', '**/dist/**', '**/fixtures/**'],
    projects: [
      suite(
        'unit',
        [
          '{engine,api,client,gateway,pocketbase,editor,agent,sdk,cli}/src/**/*.test.{ts,tsx}',
          '{plugins,scripts}/**/*.test.ts',
        ],
        60_000,
      ),
      ...['stack', 'hosts', 'sdk', 'browser', 'faults', 'package', 'compose', 'ollama', 'llama-cpp'].map(
        (name) => suite(name, [`tests/${name}/**/*.test.ts`], 300_000),
      ),
    ],
  },
});
