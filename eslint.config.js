import js from '@eslint/js';
import svelte from 'eslint-plugin-svelte';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';
import { noImportCycle } from './scripts/no-import-cycle.js';

const mayImport = {
  engine: [],
  api: ['engine'],
  client: ['api', 'engine'],
  gateway: ['api', 'engine'],
  editor: ['api', 'engine'],
  pocketbase: [],
  plugins: ['client', 'api', 'engine'],
  agent: ['client', 'api', 'engine'],
  sdk: ['agent', 'plugins', 'client', 'api', 'engine'],
  cli: ['gateway', 'pocketbase', 'agent', 'plugins', 'client', 'api', 'engine'],
};
const packages = Object.keys(mayImport);
const tests = ['**/*.test.{ts,tsx}', '**/testing/**', 'tests/**'];

const noNode = { regex: '^node:', message: 'This package also runs in a browser.' };
const noStore = { regex: '^pocketbase$', message: 'Only gateway/src/store knows PocketBase.' };
const noMcp = { regex: '^@modelcontextprotocol/', message: 'Only gateway/src/mcp knows the MCP SDK.' };
const typesOnly = {
  regex: '^@statewright/(api|engine|engine/internal)$',
  allowTypeImports: true,
  message: 'The hook must start fast: take only types and dependency-free modules.',
};

function imports(name, also = [], folder = name) {
  const others = packages.filter((other) => other !== name && !mayImport[name].includes(other));
  const patterns = [
    {
      regex: `^@statewright/(${others.join('|')})(/|$)`,
      message: `Imports run one way, and not from ${name} to here.`,
    },
    {
      regex: `^(\\.\\./)+((${packages.join('|')})/src|plugins)/`,
      message: 'Import another package by its name.',
    },
    ...also,
  ];
  return {
    files: [`${folder}/**/*.{ts,tsx,svelte}`],
    ignores: tests,
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

export default defineConfig(
  globalIgnores(['**/dist', '**/fixtures', '**/.cache']),
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: {
      'local/no-import-cycle': 'error',
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  { files: ['editor/**', 'tests/browser/**'], languageOptions: { globals: globals.browser } },
  { files: ['**/*.svelte', '**/*.svelte.ts'], languageOptions: { parserOptions: { parser: ts.parser } } },
  imports('engine', [noNode]),
  imports('api', [noNode]),
  imports('api', [], 'api/src/node'),
  imports('editor', [noNode], 'editor/src'),
  imports('client', [typesOnly]),
  imports('plugins', [typesOnly]),
  imports('gateway', [noStore, noMcp], 'gateway/src'),
  imports('gateway', [noMcp], 'gateway/src/store'),
  imports('gateway', [noStore], 'gateway/src/mcp'),
  imports('pocketbase'),
  // PocketBase's own JavaScript has no import.
  { files: ['pocketbase/hooks/**'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  imports('agent'),
  imports('sdk'),
  imports('cli'),
);
