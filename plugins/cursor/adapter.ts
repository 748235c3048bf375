import { Session, type Answer, type HostCall, type JsonObject } from '@statewright/client';
import { rewritten } from '../shared/hook-protocol.ts';
import { required, textOf } from '../shared/payload.ts';
import { callOf, folderOf, mcpCallOf, resultOf } from './translate.ts';

function sessionOf(payload: JsonObject): Session {
  const folder = folderOf(Array.isArray(payload.workspace_roots) && payload.workspace_roots[0]);
  return new Session({
    host: 'cursor',
    id: required(payload, 'conversation_id'),
    cwd: folderOf(payload.cwd) ?? folder ?? process.cwd(),
    folder,
    // A subagent gets a conversation of its own, with no word of its parent.
    traits: { looseSubagents: true },
  });
}

/** Always a permission: with `failClosed`, Cursor takes silence for a failure. */
async function permit(payload: JsonObject, call: HostCall | undefined): Promise<JsonObject> {
  if (!call) return { permission: 'allow' };
  const id = textOf(payload.tool_use_id) ?? `mcp-${Date.now()}-${process.pid}`;
  const answer = await sessionOf(payload).call(id, call);
  if (answer.verdict !== 'allow') {
    return { permission: 'deny', user_message: answer.notice ?? answer.reason, agent_message: answer.reason };
  }
  return {
    permission: 'allow',
    agent_message: textOf(answer.notes.join('\n')),
    updated_input: payload.hook_event_name === 'preToolUse' ? rewritten(call.input, answer) : undefined,
  };
}

const context = ({ notes }: Answer): JsonObject => ({ additional_context: textOf(notes.join('\n')) });

export async function respond(payload: JsonObject): Promise<JsonObject> {
  switch (required(payload, 'hook_event_name')) {
    case 'preToolUse':
      return permit(payload, callOf(payload));
    case 'beforeMCPExecution':
      return permit(payload, mcpCallOf(payload));
    case 'postToolUse':
    case 'postToolUseFailure':
      return context(await sessionOf(payload).result(resultOf(payload)));
    case 'sessionStart':
      return context(await sessionOf(payload).start('startup'));
    case 'beforeSubmitPrompt':
      return { continue: true, user_message: (await sessionOf(payload).prompt()).notice };
    default:
      return {};
  }
}
