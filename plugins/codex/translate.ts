import type { CallResult } from '@statewright/api';
import type { HostCall, JsonObject } from '@statewright/client';
import { joinTextBlocks, asObject, parseOwnMcpCall, requireText, asText } from '../shared/payload.ts';
import { findWorkdir, findCompletion } from './transcript.ts';

/** Codex writes the transcript on another thread, so a line may come a moment late. */
const WAITS_MS = [20, 80, 400];

export function parseCall(payload: JsonObject): HostCall {
  const tool = requireText(payload, 'tool_name').replace(/^collaboration(?=\w)/, '');
  const input = asObject(payload.tool_input);
  const transcript = asText(payload.transcript_path);
  switch (tool) {
    case 'Bash':
      return { tool, input, cwd: transcript && findWorkdir(transcript, requireText(payload, 'tool_use_id')) };
    case 'apply_patch':
      return { tool: 'Patch', input: { patch: input.command } };
    case 'view_image':
      return { tool: 'Read', input: { file_path: input.path } };
    case 'spawn_agent':
      return { tool: 'Agent', input };
    default:
      return parseOwnMcpCall(tool, input) ?? { tool, input };
  }
}

export async function parseResult(payload: JsonObject): Promise<CallResult> {
  const id = requireText(payload, 'tool_use_id');
  const response = asObject(payload.tool_response);
  const output = asText(payload.tool_response) ?? joinTextBlocks(response.content);
  const transcript = asText(payload.transcript_path);
  if (payload.tool_name !== 'Bash' || !transcript)
    return { id, status: response.isError ? 'failed' : 'done', output };
  let ending = findCompletion(transcript, id);
  for (const wait of WAITS_MS) {
    ending ??= await new Promise((resolve) => setTimeout(resolve, wait)).then(() =>
      findCompletion(transcript, id),
    );
  }
  return { id, status: 'done', output, ...ending };
}
