import type { JsonObject } from '@statewright/client';
import type { HookAdapter } from '../host.ts';
import {
  parsePersonPrompt,
  parseStartSource,
  parseStop,
  renderBlock,
  renderOutput,
  renderRefusal,
} from '../shared/hook-protocol.ts';
import { asObject, asText, needsNoPrompt, parseOwnMcpCall, requireText } from '../shared/payload.ts';
import { rewriteInput } from '../shared/rewrite.ts';
import { addEnvironment } from './environment.ts';
import { codexPath } from './places.ts';
import { parseCall, parseResult } from './translate.ts';

/** Spares the person a prompt for the workflow tools. */
function answerPermissionRequest(payload: JsonObject): JsonObject | undefined {
  const call = parseOwnMcpCall(requireText(payload, 'tool_name'), {});
  if (!call || !needsNoPrompt(call)) return undefined;
  return renderOutput('PermissionRequest', { notes: [] }, { decision: { behavior: 'allow' } });
}

export const hook: HookAdapter = {
  async parseEvents(payload, { sessions }) {
    switch (requireText(payload, 'hook_event_name')) {
      case 'PreToolUse':
        return [{ type: 'call', id: requireText(payload, 'tool_use_id'), call: parseCall(payload) }];
      case 'PostToolUse': {
        // Reading a result means searching the transcript, which a session with no run is spared.
        const cache = sessions.read({ host: 'codex', session: requireText(payload, 'session_id') });
        return cache?.governed === false ? [] : [{ type: 'result', result: await parseResult(payload) }];
      }
      case 'SessionStart':
      case 'SubagentStart':
        return [{ type: 'start', source: parseStartSource(payload) }];
      case 'UserPromptSubmit':
        // A subagent's prompt comes from its parent, not from a person.
        if (asText(payload.agent_id)) return [{ type: 'prompt', person: false }];
        return [parsePersonPrompt(asText(payload.prompt) ?? '')];
      case 'Stop':
        return [parseStop(payload)];
      default:
        return [];
    }
  },

  // A field that a payload lacks cannot be passed to the bridge, so a subagent is known there by its thread.
  restorePayload: (input, { threadId }) => ({
    ...input,
    agent_id: threadId === input.session_id ? undefined : threadId,
  }),

  parseSession(payload, context) {
    const id = requireText(payload, 'session_id');
    // A call's `cwd` is the folder that the model chose, so the project is the one that the session started in.
    const isCall = payload.tool_name !== undefined || payload.agent_id !== undefined;
    const known = isCall ? context.sessions.read({ host: 'codex', session: id })?.root : undefined;
    return {
      id,
      actor: asText(payload.agent_id),
      cwd: asText(payload.cwd) ?? context.cwd,
      folder: known ?? asText(payload.workspace_cwd),
      hookFiles: [codexPath('config.toml', context), codexPath('hooks.json', context)],
      traits: { patchFollows: true },
    };
  },

  renderReply(payload, answer) {
    const event = payload.hook_event_name;
    if (event === 'PermissionRequest') return answerPermissionRequest(payload);
    if (!answer) return undefined;
    if (event === 'Stop') return renderBlock(answer);
    if (event !== 'PreToolUse') return renderOutput(event, answer);
    if (answer.verdict !== 'allow') return renderRefusal(answer);
    const updatedInput = rewriteInput(asObject(payload.tool_input), answer, addEnvironment);
    // Codex takes "allow" only together with a new input, and a new input only with "allow".
    return renderOutput(event, answer, updatedInput && { permissionDecision: 'allow', updatedInput });
  },
};
