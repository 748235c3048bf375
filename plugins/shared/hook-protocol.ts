// The replies that Claude Code defined and Codex took over.
import {
  matchSlashCommand,
  prefixEnvironment,
  type Answer,
  type HostEvent,
  type JsonObject,
  type StartSource,
} from '@statewright/client';

export function parseStartSource({ source, hook_event_name }: JsonObject): StartSource {
  if (hook_event_name === 'SubagentStart') return 'subagent';
  return (['resume', 'clear', 'fork', 'compact'] as const).find((known) => known === source) ?? 'startup';
}

/** What a person typed: our slash command, or any other prompt. */
export function parsePersonPrompt(prompt: string): HostEvent {
  const words = matchSlashCommand(prompt);
  return words === undefined ? { type: 'prompt', person: true } : { type: 'command', words };
}

/** Nothing at all when there is nothing to say, which leaves the host's own permission rules in force. */
export function renderOutput(
  event: unknown,
  { notes, notice }: Pick<Answer, 'notes' | 'notice'>,
  decision: JsonObject = {},
): JsonObject | undefined {
  const output = { ...decision, ...(notes.length > 0 && { additionalContext: notes.join('\n') }) };
  const whole = {
    ...(notice && { systemMessage: notice }),
    ...(Object.keys(output).length > 0 && { hookSpecificOutput: { hookEventName: event, ...output } }),
  };
  return Object.keys(whole).length > 0 ? whole : undefined;
}

export const renderRefusal = (answer: Answer): JsonObject | undefined =>
  renderOutput('PreToolUse', answer, { permissionDecision: 'deny', permissionDecisionReason: answer.reason });

/** The input with the session's stamp or the state's environment; undefined when it runs as it is. */
export function rewriteInput(input: JsonObject, { stamp, env }: Answer): JsonObject | undefined {
  if (stamp) return { ...input, _session: stamp };
  if (!env || typeof input.command !== 'string') return undefined;
  const command = prefixEnvironment(input.command, env);
  return command === input.command ? undefined : { ...input, command };
}
