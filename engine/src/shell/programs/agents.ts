import type { Program, ProgramSpec } from '../model.ts';
import { defineSubcommands, defineTable } from './table.ts';

const defineForbidden = (says: string, instead: string): ProgramSpec => ({
  inspect: (analyzer) => analyzer.addEffect('forbidden', says, instead),
});

const AGENT = defineForbidden(
  'starts another agent, which the workflow would not govern',
  'Use a subagent instead.',
);
const FOR_PEOPLE = defineForbidden('is for a person to run', 'Ask the user to do it.');
const PUSH: ProgramSpec = {
  does: 'network',
  inspect(analyzer, args) {
    if (args.has('--publish') || args.mayHideOption) analyzer.applyProgram(FOR_PEOPLE, []);
  },
};

const PULL: ProgramSpec = {
  valued: '--at --url',
  inspect(analyzer, { operands: [, file] }) {
    if (file !== undefined) analyzer.addFileOperation('alter', file);
  },
};

const FILL_GAP: ProgramSpec = {
  inspect(analyzer, { operands: [file] }) {
    if (file !== undefined) analyzer.addFileOperation('alter', file);
  },
};

/** The judge lets a line through that is nothing but `statewright undo`, before it looks at effects. */
const UNDO: ProgramSpec = {
  inspect(analyzer, { words }) {
    if (words.length > 0) analyzer.applyProgram(FOR_PEOPLE, []);
    else analyzer.addEffect('forbidden', 'only works as a command line of its own', 'Run it by itself.');
  },
};

/** Whatever is not listed is refused, so a new command of ours starts out as one for people. */
const defineOwnCommands = (rows: Record<string, Program>): ProgramSpec =>
  defineSubcommands(rows, { valued: '--url', otherwise: FOR_PEOPLE });

export const AGENTS = defineTable({
  [`claude claude-code opencode opencode-ai pi pi-coding-agent cursor-agent omx oh-my-codex sw-agent gemini
    gemini-cli aider aider-chat amp copilot qwen crush cline droid auggie kiro-cli openhands`]: AGENT,
  codex: defineSubcommands({ 'exec review resume': AGENT }, { otherwise: AGENT, bare: AGENT }),
  // Also the name of a database migration tool.
  goose: defineSubcommands({ 'run session': AGENT }),
  'statewright-hook statewright-hook.cjs sw-agent.js': FOR_PEOPLE,
  'statewright statewright.js': defineOwnCommands({
    'wait validate simulate surface schema doctor help': 'read',
    check: 'run',
    undo: UNDO,
    gaps: defineOwnCommands({ next: 'read', fill: FILL_GAP }),
    approvals: defineOwnCommands({ 'list show': 'read' }),
    runs: defineOwnCommands({ 'list show tail report': 'read' }),
    workflows: defineOwnCommands({ list: 'read', push: PUSH, pull: PULL }),
  }),
  'apply_patch applypatch': { role: 'patch', does: 'write' },
});
