import { prefixEnvironment, type HostEvent, type JsonObject, type LocalContext } from '@statewright/client';
import { dirname, join } from 'node:path';
import type { HookAdapter } from '../host.ts';
import {
  parsePersonPrompt,
  parseStartSource,
  parseStop,
  renderBlock,
  renderOutput,
  renderRefusal,
} from '../shared/hook-protocol.ts';
import { asObject, asText, decodeObject, requireText } from '../shared/payload.ts';
import { rewriteInput } from '../shared/rewrite.ts';
import { judgeConfigChange } from './config-change.ts';
import { endPostponement, isForkPostponed, postponeFork, resumeFork } from './fork.ts';
import { claudePath } from './places.ts';
import { isAddedByHand } from './servers.ts';
import { isByPerson, parseBackgroundResults, parseCall, parseResult, skipsPrompt } from './translate.ts';

/** Cursor can run Claude Code's hooks as well as its own, and a call must count once. */
const isFromCursor = (payload: JsonObject): boolean => payload.cursor_version !== undefined;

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

async function parseEvents(payload: JsonObject, context: LocalContext): Promise<HostEvent[]> {
  if (isFromCursor(payload)) return [];
  switch (requireText(payload, 'hook_event_name')) {
    case 'PreToolUse':
    case 'PreSkillShellCommand': {
      const start = await resumeFork(payload, context);
      const call = parseCall(payload, () => isAddedByHand(payload, context));
      return [...start, { type: 'call', id: requireText(payload, 'tool_use_id'), call }];
    }
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return [{ type: 'result', result: parseResult(payload) }];
    case 'SessionStart':
    case 'SubagentStart': {
      const source = parseStartSource(payload);
      return source === 'fork' && postponeFork(payload, context) ? [] : [{ type: 'start', source }];
    }
    case 'UserPromptSubmit':
      // A prompt would start the default workflow, where the fork may have a run to go on with.
      return parsePrompt(payload).filter(
        ({ type }) => type !== 'prompt' || !isForkPostponed(payload, context),
      );
    case 'Stop':
      return [...(await resumeFork(payload, context)), parseStop(payload)];
    default:
      return [];
  }
}

/** In a call to the bridge, an object arrives as JSON text and a missing field as "". */
function restorePayload({
  tool_input,
  tool_response,
  mcp_server,
  is_interrupt,
  ...texts
}: JsonObject): JsonObject {
  const isJson = /^[[{]/.test(String(tool_response));
  const response = isJson
    ? (decodeObject(`{"value":${String(tool_response)}}`).value ?? tool_response)
    : tool_response;
  return {
    ...texts,
    tool_input: decodeObject(tool_input),
    tool_response: response,
    mcp_server: mcp_server ? decodeObject(mcp_server) : undefined,
    is_interrupt: is_interrupt === 'true',
  };
}

export const hook: HookAdapter = {
  parseEvents,
  restorePayload,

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
    const name = payload.hook_event_name;
    if (name === 'ConfigChange' && !isFromCursor(payload)) return judgeConfigChange(payload, context);
    if (!answer) return undefined;
    if (answer.event.type !== 'call' && answer.event.type !== 'stop') return renderOutput(name, answer);
    endPostponement(payload, context);
    if (name !== 'PreToolUse') return renderBlock(answer);
    if (answer.verdict !== 'allow') return renderRefusal(answer);
    const updatedInput = rewriteInput(asObject(payload.tool_input), answer, (command, env) =>
      prefixEnvironment(command, env, context.env),
    );
    return renderOutput(name, answer, {
      ...(skipsPrompt(payload) && { permissionDecision: 'allow' }),
      ...(updatedInput && { updatedInput }),
    });
  },
};
