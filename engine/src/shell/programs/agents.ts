import { family, table, type Program, type Spec } from './table.ts';

const refused = (says: string, instead: string): Spec => ({
  inspect: (call) => call.does('forbidden', says, instead),
});

const AGENT = refused('starts another agent, which the workflow would not govern', 'Use a subagent instead.');
const FOR_PEOPLE = refused('is for a person to run', 'Ask the user to do it.');
const PUSH: Spec = {
  does: 'network',
  inspect(call, args) {
    if (args.has('--publish') || args.doubtful) call.follow(FOR_PEOPLE, []);
  },
};

const PULL: Spec = {
  valued: '--at --url',
  inspect(call, { operands: [, file] }) {
    if (file !== undefined) call.touch('alter', file);
  },
};

/** Whatever is not listed is refused, so a new command of ours starts out as one for people. */
const ours = (rows: Record<string, Program>): Spec =>
  family(rows, { valued: '--url', otherwise: FOR_PEOPLE });

export const AGENTS = table({
  [`claude claude-code codex opencode opencode-ai pi pi-coding-agent cursor-agent omx oh-my-codex sw-agent gemini
    gemini-cli aider aider-chat amp copilot qwen crush cline droid auggie kiro-cli openhands`]: AGENT,
  // Also the name of a database migration tool.
  goose: family({ 'run session': AGENT }),
  'statewright-hook statewright-hook.cjs sw-agent.js': FOR_PEOPLE,
  'statewright statewright.js': ours({
    'wait validate simulate surface schema doctor help': 'read',
    check: 'run',
    approvals: ours({ 'list show': 'read' }),
    runs: ours({ 'list show tail report': 'read' }),
    workflows: ours({ list: 'read', push: PUSH, pull: PULL }),
  }),
  'apply_patch applypatch': { role: 'patch', does: 'write' },
});
