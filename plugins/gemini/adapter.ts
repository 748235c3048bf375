import type { HostEvent, JsonObject, LocalContext } from '@statewright/client';
import { dirname, join } from 'node:path';
import type { HookAdapter } from '../host.ts';
import {
  parsePersonPrompt,
  parseStartSource,
  parseStop,
  renderBlock,
  renderOutput,
} from '../shared/hook-protocol.ts';
import { createCallId, HostMemory, toCallKey } from '../shared/host-state.ts';
import { asObject, asText, requireText } from '../shared/payload.ts';
import { rewriteInput } from '../shared/rewrite.ts';
import { geminiPath } from './places.ts';
import { parseCall, parseResult } from './translate.ts';

const openMemory = (payload: JsonObject, context: LocalContext): HostMemory =>
  new HostMemory(context, 'gemini', requireText(payload, 'session_id'));

/** The hook sees our command after Gemini has expanded it, and behind the context of earlier hooks. */
function parsePrompt(prompt: string): HostEvent {
  const typed = prompt.replace(/^<hook_context>.*?<\/hook_context>\s*/s, '');
  return parsePersonPrompt(
    /^The user typed: (\/statewright.*?)\n\nStatewright has carried/s.exec(typed)?.[1] ?? typed,
  );
}

export const hook: HookAdapter = {
  parseEvents(payload, context) {
    switch (requireText(payload, 'hook_event_name')) {
      case 'BeforeTool':
        return [{ type: 'call', id: createCallId(context), call: parseCall(payload) }];
      case 'AfterTool': {
        const id = openMemory(payload, context).closeCall(toCallKey(payload.tool_name, payload.tool_input));
        return [{ type: 'result', result: parseResult(id ?? createCallId(context), payload) }];
      }
      case 'SessionStart':
        return [{ type: 'start', source: parseStartSource(payload) }];
      case 'BeforeAgent':
        return [parsePrompt(asText(payload.prompt) ?? '')];
      case 'AfterAgent':
        return [parseStop(payload, payload.prompt_response)];
      default:
        return [];
    }
  },

  parseSession(payload, context) {
    // The project's own folder in Gemini's home, which holds its chats, plans and memory.
    const transcript = asText(payload.transcript_path);
    const projectData = transcript && dirname(dirname(transcript));
    return {
      id: requireText(payload, 'session_id'),
      cwd: asText(payload.cwd) ?? context.cwd,
      hookFiles: [geminiPath('settings.json', context)],
      notes: projectData
        ? [join(projectData, requireText(payload, 'session_id'), 'plans'), join(projectData, 'memory')]
        : [],
    };
  },

  renderReply(payload, answer, context) {
    if (!answer) return undefined;
    const { event } = answer;
    const memory = openMemory(payload, context);
    if (event.type === 'stop' || answer.verdict !== 'allow') return renderBlock(answer);
    if (event.type !== 'call')
      return renderOutput(payload.hook_event_name, { ...answer, notes: memory.takeNotes(answer.notes) });
    const tool_input = rewriteInput(asObject(payload.tool_input), answer);
    if (answer.governed) memory.openCall(toCallKey(payload.tool_name, payload.tool_input), event.id);
    // The model is shown nothing of an allowed call before its result.
    memory.holdNotes(answer);
    return renderOutput('BeforeTool', { ...answer, notes: [] }, tool_input && { tool_input });
  },
};
