import type { Answer, HostCall, HostEvent, JsonObject, LocalContext } from '@statewright/client';
import type { HookAdapter } from '../host.ts';
import { rewriteInput } from '../shared/hook-protocol.ts';
import { asText, requireText } from '../shared/payload.ts';
import { decodeObject, parseCall, parseFolder, parseMcpCall, parseResult } from './translate.ts';

function toCallEvents(call: HostCall | undefined, payload: JsonObject, context: LocalContext): HostEvent[] {
  const id = asText(payload.tool_use_id) ?? `mcp-${context.now()}-${process.pid}`;
  return call ? [{ type: 'call', id, call }] : [];
}

/** Always a permission: with `failClosed`, Cursor takes silence for a failure. */
function renderPermission(payload: JsonObject, answer: Answer | undefined): JsonObject {
  if (!answer) return { permission: 'allow' };
  if (answer.verdict !== 'allow') {
    return { permission: 'deny', user_message: answer.notice ?? answer.reason, agent_message: answer.reason };
  }
  const canRewrite = payload.hook_event_name === 'preToolUse';
  return {
    permission: 'allow',
    agent_message: asText(answer.notes.join('\n')),
    updated_input: canRewrite ? rewriteInput(decodeObject(payload.tool_input), answer) : undefined,
  };
}

export const hook: HookAdapter = {
  parseEvents(payload, context) {
    switch (requireText(payload, 'hook_event_name')) {
      case 'preToolUse':
        return toCallEvents(parseCall(payload), payload, context);
      case 'beforeMCPExecution':
        return toCallEvents(parseMcpCall(payload), payload, context);
      case 'postToolUse':
      case 'postToolUseFailure':
        return [{ type: 'result', result: parseResult(payload) }];
      case 'sessionStart':
        return [{ type: 'start', source: 'startup' }];
      case 'beforeSubmitPrompt':
        return [{ type: 'prompt', person: true }];
      default:
        return [];
    }
  },

  parseSession(payload, context) {
    const folder = parseFolder(Array.isArray(payload.workspace_roots) && payload.workspace_roots[0]);
    const cwd = parseFolder(payload.cwd) ?? folder ?? context.cwd;
    return { id: requireText(payload, 'conversation_id'), cwd, folder };
  },

  renderReply(payload, answer) {
    switch (payload.hook_event_name) {
      case 'preToolUse':
      case 'beforeMCPExecution':
        return renderPermission(payload, answer);
      case 'beforeSubmitPrompt':
        return { continue: true, user_message: answer?.notice };
      default:
        return { additional_context: asText(answer?.notes.join('\n')) };
    }
  },
};
