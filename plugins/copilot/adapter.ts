import {
  parseSettings,
  readText,
  type HostEvent,
  type JsonObject,
  type LocalContext,
} from '@statewright/client';
import type { EventAnswer, HookAdapter } from '../host.ts';
import {
  formatRefusal,
  parsePersonPrompt,
  parseStartSource,
  parseStop,
  renderBlock,
} from '../shared/hook-protocol.ts';
import { createCallId, HostMemory, toCallKey } from '../shared/host-state.ts';
import { asObject, asText, needsNoPrompt, requireText } from '../shared/payload.ts';
import { rewriteInput } from '../shared/rewrite.ts';
import { findInTranscript } from '../shared/transcript.ts';
import { copilotPath } from './places.ts';
import { parseCall, parseResult, parseShellEnding, readResultText } from './translate.ts';

const openMemory = (payload: JsonObject, context: LocalContext): HostMemory =>
  new HostMemory(context, 'copilot', requireText(payload, 'session_id'));

function listServers(context: LocalContext): string[] {
  const file = copilotPath('mcp-config.json', context);
  return Object.keys(asObject(parseSettings(readText(file) ?? '', file).mcpServers));
}

/** A command that outlasts Copilot's first wait goes on in the background, and `read_bash` shows its end. */
function parseResults(payload: JsonObject, context: LocalContext): HostEvent[] {
  const memory = openMemory(payload, context);
  const id = memory.closeCall(toCallKey(payload.tool_name, payload.tool_input)) ?? createCallId(context);
  const results = [parseResult(id, payload)];
  const { shell, ...ending } = parseShellEnding(readResultText(payload));
  if (results[0]?.status === 'background') memory.openCall(`shell ${shell}`, id);
  const endedId =
    payload.tool_name === 'read_bash' && ending.exit_code !== undefined && memory.closeCall(`shell ${shell}`);
  if (endedId) results.unshift({ id: endedId, status: 'done', ...ending });
  return results.map((result) => ({ type: 'result', result }));
}

const readLastMessage = ({ transcript_path }: JsonObject): string | undefined =>
  findInTranscript(String(transcript_path), '"assistant.message"', ({ data }) =>
    asText(asObject(data).content),
  );

/** Copilot shows the person nothing of a reply, so the agent is asked to pass a notice on. */
const renderContext = ({ notes, notice }: EventAnswer): JsonObject => ({
  additionalContext: asText([...notes, ...(notice ? [`Tell the user: ${notice}`] : [])].join('\n')),
});

export const hook: HookAdapter = {
  parseEvents(payload, context) {
    const parent = asText(payload.parent_agent_id);
    if (parent) openMemory(payload, context).setParent(parent);
    switch (requireText(payload, 'hook_event_name')) {
      case 'PreToolUse':
        return [
          { type: 'call', id: createCallId(context), call: parseCall(payload, () => listServers(context)) },
        ];
      case 'PostToolUse':
      case 'PostToolUseFailure':
        return parseResults(payload, context);
      case 'SessionStart':
        return [{ type: 'start', source: parseStartSource(payload) }];
      case 'UserPromptSubmit':
        // A subagent's prompt comes from its parent, and is the first that is heard of it.
        if (parent) return [{ type: 'start', source: 'subagent' }];
        if (/^\s*<system_notification>/.test(String(payload.prompt)))
          return [{ type: 'prompt', person: false }];
        return [parsePersonPrompt(asText(payload.prompt) ?? '')];
      case 'Stop':
        return parent ? [] : [parseStop(payload, readLastMessage(payload))];
      default:
        return [];
    }
  },

  parseSession(payload, context) {
    const id = openMemory(payload, context).findRootSession();
    const parent = asText(payload.parent_agent_id);
    return {
      id: parent && id === payload.session_id ? parent : id,
      actor: asText(payload.agent_id),
      cwd: asText(payload.cwd) ?? context.cwd,
      hookFiles: ['hooks', 'config.json', 'settings.json', 'mcp-config.json'].map((name) =>
        copilotPath(name, context),
      ),
      notes: [copilotPath(`session-state/${id}/plan.md`, context)],
    };
  },

  renderReply(payload, answer, context) {
    if (!answer) return undefined;
    const { event } = answer;
    if (event.type === 'stop') return renderBlock(answer);
    if (event.type !== 'call') return renderContext(answer);
    if (answer.verdict !== 'allow')
      return { permissionDecision: 'deny', permissionDecisionReason: formatRefusal(answer) };
    if (answer.governed)
      openMemory(payload, context).openCall(toCallKey(payload.tool_name, payload.tool_input), event.id);
    return {
      ...renderContext(answer),
      modifiedArgs: rewriteInput(asObject(payload.tool_input), answer),
      permissionDecision: needsNoPrompt(event.call) ? 'allow' : undefined,
    };
  },
};
