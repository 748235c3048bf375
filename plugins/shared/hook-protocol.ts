// The payloads and replies that Claude Code defined and other hosts took over.
import {
  matchSlashCommand,
  type Answer,
  type HostEvent,
  type JsonObject,
  type StartSource,
} from '@statewright/client';
import { asText } from './payload.ts';

export function parseStartSource({ source, hook_event_name }: JsonObject): StartSource {
  if (hook_event_name === 'SubagentStart') return 'subagent';
  return (['resume', 'clear', 'fork', 'compact'] as const).find((known) => known === source) ?? 'startup';
}

/** What a person typed: our slash command, or any other prompt. */
export function parsePersonPrompt(prompt: string): HostEvent {
  const words = matchSlashCommand(prompt);
  return words === undefined ? { type: 'prompt', person: true, task: prompt } : { type: 'command', words };
}

export const parseStop = (payload: JsonObject, message = payload.last_assistant_message): HostEvent => ({
  type: 'stop',
  message: asText(message),
  repeated: payload.stop_hook_active === true,
});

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

/** For replies in which the model sees only the reason. */
export const formatRefusal = ({ reason, notes }: Pick<Answer, 'reason' | 'notes'>): string =>
  [reason, ...notes].join('\n');

/** Sends the agent back to work or refuses, as the verdict says, in a reply that has no room for notes. */
export function renderBlock(answer: Answer): JsonObject | undefined {
  const shown = renderOutput(undefined, { notes: [], notice: answer.notice });
  return answer.verdict === 'allow' ? shown : { ...shown, decision: 'block', reason: formatRefusal(answer) };
}
