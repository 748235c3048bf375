import { readFileSync } from 'node:fs';
import { compileShellRules, judgeCommand, parseCommand } from '../index.ts';

export const place = { root: '/project', cwd: '/project', home: '/home/dev', temp: ['/tmp'] };

export const POLICIES = {
  read_only: { level: 'read' },
  secret_env: { level: 'read', blockedEnv: ['PROD_DB_URL'] },
  test_only: { level: 'run', allowed: ['pytest', 'cargo test', 'npm test'] },
  running: { level: 'run' },
  editing: { level: 'edit' },
  anything: { level: 'any' },
};

export const compilePolicy = (rules) =>
  compileShellRules({ allowed: [], blocked: [], blockedEnv: [], mayRead: true, ...rules });

export const judge = (rules, command, context = {}) =>
  judgeCommand(compilePolicy(rules), parseCommand(command, context.place ?? place), {
    place,
    checks: [],
    granted: [],
    created: [],
    ...context,
  });

export const readFixture = (name) => readFileSync(new URL(`../fixtures/${name}`, import.meta.url), 'utf8');

export const corpus = readFixture('commands.jsonl')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** The commands under each `## heading` of a fixture, one a line, with `⏎` for a line break. */
export function readSections(name) {
  const found = {};
  for (const section of readFixture(name).split(/^## /m).slice(1)) {
    const [heading, ...lines] = section.split('\n');
    (found[heading] ??= []).push(...lines.filter(Boolean).map((line) => line.replaceAll('⏎', '\n')));
  }
  return found;
}
