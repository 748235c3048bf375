// The syntax of `/statewright …`, which a person types into a host.

export const SLASH_USAGE = 'list | start <workflow> [task] | status | stop';

const TOOLS = new Map([
  ['list', 'statewright_list_workflows'],
  ['start', 'statewright_load_workflow'],
  ['status', 'statewright_get_status'],
  ['stop', 'statewright_deactivate'],
]);

/** What a host gives its model in place of the command. */
export const SLASH_PROMPT = `The user typed: /statewright $ARGUMENTS

Statewright has carried this out and gives its result beside this message. Tell the user that result briefly. \
If a workflow was started and a task follows its name, do that task under the workflow. \
Only if no result is given, call the matching statewright tool yourself (${[...TOOLS.values()].join(', ')}).
`;

/** The words after `/statewright`, if the prompt is that command. */
export const matchSlashCommand = (prompt: string): string | undefined =>
  /^\s*\/statewright(?::statewright)?(?:\s+|$)(.*)/s.exec(prompt)?.[1];

/** A workflow's name with spaces in it goes in quotes. */
export function parseSlashCommand(words: string): { tool?: string; name?: string; task: string } {
  const [, verb = '', double, single, plain, task = ''] =
    /^(\S*)\s*(?:"([^"]+)"|'([^']+)'|(\S+))?\s*(.*)/s.exec(words.trim()) ?? [];
  return { tool: TOOLS.get(verb.toLowerCase() || 'status'), name: double ?? single ?? plain, task };
}
