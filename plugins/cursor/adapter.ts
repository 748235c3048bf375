import { CONFIG_FILE, type HostEvent, type JsonObject, type LocalContext } from '@statewright/client';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { EventAnswer, HookAdapter } from '../host.ts';
import { formatRefusal, parsePersonPrompt } from '../shared/hook-protocol.ts';
import { createCallId, HostMemory } from '../shared/host-state.ts';
import { asText, decodeObject, requireText } from '../shared/payload.ts';
import { rewriteInput } from '../shared/rewrite.ts';
import { parseCall, parseFolder, parseMcpCall, parseResult } from './translate.ts';

const openMemory = (payload: JsonObject, context: LocalContext): HostMemory =>
  new HostMemory(
    context,
    'cursor',
    asText(payload.parent_conversation_id) ?? requireText(payload, 'conversation_id'),
  );

function parseEvents(payload: JsonObject, context: LocalContext): HostEvent[] {
  const memory = openMemory(payload, context);
  switch (requireText(payload, 'hook_event_name')) {
    case 'preToolUse': {
      const call = parseCall(payload);
      return call ? [{ type: 'call', id: asText(payload.tool_use_id) ?? createCallId(context), call }] : [];
    }
    case 'beforeMCPExecution':
      return [{ type: 'call', id: createCallId(context), call: parseMcpCall(payload) }];
    case 'subagentStart': {
      const parent = asText(payload.parent_conversation_id) ?? requireText(payload, 'conversation_id');
      for (const id of [payload.subagent_id, payload.conversation_id].map(asText))
        if (id) new HostMemory(context, 'cursor', id).setParent(parent);
      // With the id of the Task call, so that it counts once where `preToolUse` saw it too.
      const id = asText(payload.tool_call_id) ?? createCallId(context);
      return [{ type: 'call', id, call: { tool: 'Agent', input: { prompt: payload.task } } }];
    }
    case 'postToolUse':
    case 'postToolUseFailure': {
      // An MCP call was judged under an id of ours, since `beforeMCPExecution` gives none.
      const id = memory.closeCall(String(payload.tool_name)) ?? requireText(payload, 'tool_use_id');
      return [{ type: 'result', result: parseResult(id, payload) }];
    }
    case 'afterMCPExecution': {
      const id = memory.closeCall(`MCP:${String(payload.tool_name)}`);
      const status = decodeObject(payload.result_json).isError ? 'failed' : 'done';
      return id ? [{ type: 'result', result: { id, status, output: asText(payload.result_json) } }] : [];
    }
    case 'sessionStart':
      return [{ type: 'start', source: 'startup' }];
    case 'beforeSubmitPrompt':
      return [parsePersonPrompt(asText(payload.prompt) ?? '')];
    case 'afterAgentResponse':
      memory.update(() => ({ lastMessage: asText(payload.text)?.slice(-2000) }));
      return [];
    case 'stop':
      if (payload.status !== 'completed' || memory.state.parent) return [];
      return [{ type: 'stop', message: memory.state.lastMessage, repeated: Number(payload.loop_count) > 0 }];
    default:
      return [];
  }
}

/** Always a permission: with `failClosed`, Cursor takes silence for a failure. */
function renderPermission(
  payload: JsonObject,
  answer: EventAnswer | undefined,
  memory: HostMemory,
): JsonObject {
  if (answer?.event.type !== 'call') return { permission: 'allow' };
  if (answer.verdict !== 'allow') {
    // Some versions give the model only `user_message`.
    const reason = formatRefusal({ ...answer, notes: memory.takeNotes(answer.notes) });
    return {
      permission: 'deny',
      user_message: [reason, answer.notice].join(' ').trim(),
      agent_message: reason,
    };
  }
  memory.holdNotes(answer);
  if (payload.hook_event_name === 'beforeMCPExecution' && answer.governed && !answer.event.call.own)
    memory.openCall(`MCP:${String(payload.tool_name)}`, answer.event.id);
  const canRewrite = payload.hook_event_name === 'preToolUse';
  return {
    permission: 'allow',
    updated_input: canRewrite ? rewriteInput(decodeObject(payload.tool_input), answer) : undefined,
  };
}

export const hook: HookAdapter = {
  parseEvents,

  parseSession(payload, context) {
    const roots = [payload.workspace_roots].flat().flatMap((root) => parseFolder(root) ?? []);
    const folder = roots.find((root) => existsSync(join(root, CONFIG_FILE))) ?? roots[0];
    const id = openMemory(payload, context).findRootSession();
    const conversation = asText(payload.parent_conversation_id) ?? asText(payload.conversation_id);
    return {
      id,
      actor: conversation === id ? undefined : conversation,
      cwd: parseFolder(payload.cwd) ?? roots[0] ?? context.cwd,
      folder,
      otherFolders: roots.filter((root) => root !== folder),
    };
  },

  // The model sees only a refusal, the context of a result or of the start, and a follow-up. Other notes are held.
  renderReply(payload, answer, context) {
    const memory = openMemory(payload, context);
    switch (payload.hook_event_name) {
      case 'preToolUse':
      case 'beforeMCPExecution':
      case 'subagentStart':
        return renderPermission(payload, answer, memory);
      case 'postToolUse':
      case 'postToolUseFailure':
      case 'sessionStart': {
        const notice = answer?.notice ? [`Tell the user: ${answer.notice}`] : [];
        return { additional_context: asText([...memory.takeNotes(answer?.notes), ...notice].join('\n')) };
      }
      case 'stop':
        return answer?.verdict === 'deny' ? { followup_message: formatRefusal(answer) } : {};
      default:
        if (answer) memory.holdNotes(answer);
        return payload.hook_event_name === 'beforeSubmitPrompt'
          ? { continue: true, user_message: answer?.notice }
          : {};
    }
  },
};
