import type { HostEvent, JsonObject, LocalContext } from '@statewright/client';
import { dirname, join } from 'node:path';
import type { HookAdapter } from '../host.ts';
import {
  parsePersonPrompt,
  parseStartSource,
  renderOutput,
  renderRefusal,
  rewriteInput,
} from '../shared/hook-protocol.ts';
import { asObject, asText, requireText } from '../shared/payload.ts';
import { judgeConfigChange } from './config-change.ts';
import { claudePath } from './places.ts';
import { isByPerson, parseBackgroundResults, parseCall, parseResult, skipsPrompt } from './translate.ts';

/** Cursor can run Claude Code's hooks as well as its own, and a call must count once. */
const isFromCursor = (payload: JsonObject): boolean => payload.cursor_version !== undefined;

/** A session treats the first server whose workflow tools it calls as ours, and no other after it. */
function adoptServer(server: string, payload: JsonObject, { sessions }: LocalContext): boolean {
  const ref = { host: 'claude-code', session: requireText(payload, 'session_id') };
  const adopted = sessions.read(ref)?.server;
  if (adopted === undefined) sessions.update(ref, () => ({ server }));
  return (adopted ?? server) === server;
}

function parsePrompt(payload: JsonObject): HostEvent[] {
  const prompt = asText(payload.prompt) ?? '';
  if (isByPerson(payload)) return [parsePersonPrompt(prompt)];
  // The model chose the words of a wake-up, so they prove nothing.
  const results = String(payload.source).endsWith('wakeup') ? [] : parseBackgroundResults(prompt);
  return [
    ...results.map((result): HostEvent => ({ type: 'result', result })),
    { type: 'prompt', person: false },
  ];
}

export const hook: HookAdapter = {
  parseEvents(payload, context) {
    if (isFromCursor(payload)) return [];
    switch (requireText(payload, 'hook_event_name')) {
      case 'PreToolUse': {
        requireText(payload, 'session_id');
        const call = parseCall(payload, (server) => adoptServer(server, payload, context));
        return [{ type: 'call', id: requireText(payload, 'tool_use_id'), call }];
      }
      case 'PostToolUse':
      case 'PostToolUseFailure':
        return [{ type: 'result', result: parseResult(payload) }];
      case 'SessionStart':
      case 'SubagentStart':
        return [{ type: 'start', source: parseStartSource(payload) }];
      case 'UserPromptSubmit':
        return parsePrompt(payload);
      case 'Stop':
        return [{ type: 'stop' }];
      default:
        return [];
    }
  },

  parseSession(payload, context) {
    const transcript = asText(payload.transcript_path);
    return {
      id: requireText(payload, 'session_id'),
      actor: asText(payload.agent_id),
      process: context.env.CLAUDE_PID,
      cwd: asText(payload.cwd) ?? context.cwd,
      folder: asText(context.env.CLAUDE_PROJECT_DIR),
      hookFiles: [claudePath('settings.json', context), claudePath('plugins', context)],
      notes: [claudePath('plans', context), ...(transcript ? [join(dirname(transcript), 'memory')] : [])],
    };
  },

  renderReply(payload, answer, context) {
    const event = payload.hook_event_name;
    if (event === 'ConfigChange' && !isFromCursor(payload)) return judgeConfigChange(payload, context);
    if (!answer) return undefined;
    if (event !== 'PreToolUse') return renderOutput(event, answer);
    if (answer.verdict !== 'allow') return renderRefusal(answer);
    const updatedInput = rewriteInput(asObject(payload.tool_input), answer);
    return renderOutput(event, answer, {
      ...(skipsPrompt(payload) && { permissionDecision: 'allow' }),
      ...(updatedInput && { updatedInput }),
    });
  },
};
