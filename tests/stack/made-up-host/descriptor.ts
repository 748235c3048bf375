// A host that does not exist. All that Statewright knows of it is in this folder.
export const acme = {
  name: 'acme',
  title: 'Acme Agent',
  settingsFiles: ['.acme/hooks.json'],
  secretFiles: [],
  toolNames: {},
  enforces: { subagents: false, model: false, hiddenTools: false },
  hook: {
    parseSession: ({ chat, folder }) => ({ id: chat, cwd: folder }),
    parseEvents({ typed, run, save }) {
      if (typed) return [{ type: 'command', words: typed }];
      const call = run
        ? { tool: 'Bash', input: { command: run } }
        : { tool: 'Write', input: { file_path: save, content: '' } };
      return [{ type: 'call', id: `call-${process.pid}`, call }];
    },
    renderReply: (_payload, { verdict, reason }) => (verdict === 'allow' ? { go: true } : { no: reason }),
  },
  loadInstaller: () => import('./setup.ts'),
};
