import { family, table, type Spec } from './table.ts';

const refused = (says: string, instead: string): Spec => ({
  inspect: (call) => call.does('forbidden', says, instead),
});

const AGENT = refused('starts another agent, which the workflow would not govern', 'Use a subagent instead.');
const FOR_PEOPLE = refused('is for a person to run', 'Ask the user to do it.');
const listings = (more = ''): Spec =>
  family({ [`list ls show get ${more}`]: 'read' }, { otherwise: FOR_PEOPLE });

export const AGENTS = table({
  [`claude claude-code codex opencode opencode-ai pi pi-coding-agent cursor-agent omx oh-my-codex sw-agent gemini
    gemini-cli aider aider-chat amp copilot qwen crush cline droid auggie kiro-cli openhands`]: AGENT,
  // Also the name of a database migration tool.
  goose: family({ 'run session': AGENT }),
  'statewright-hook statewright-hook.cjs sw-agent.js': FOR_PEOPLE,
  'statewright statewright.js': family(
    {
      'wait validate simulate surface doctor status help schema': 'read',
      check: 'run',
      approvals: listings(),
      templates: listings(),
      runs: listings('events log watch replay'),
      workflows: family(
        { 'list ls show get diff versions': 'read', push: 'network', pull: 'edit' },
        { otherwise: FOR_PEOPLE },
      ),
    },
    { valued: '--url --gateway --gateway-url', otherwise: FOR_PEOPLE },
  ),
  'apply_patch applypatch': { role: 'patch', does: 'write' },
});
