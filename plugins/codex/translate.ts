import type { CallResult } from '@statewright/api';
import type { HostCall, JsonObject } from '@statewright/client';
import { blocksText, objectOf, ownMcpCall, required, textOf } from '../shared/payload.ts';
import { askedFolder, completion } from './transcript.ts';

/** Codex writes the transcript on another thread, so a line may come a moment late. */
const WAITS_MS = [20, 80, 400];

export function callOf(payload: JsonObject): HostCall {
  const tool = required(payload, 'tool_name').replace(/^collaboration(?=\w)/, '');
  const input = objectOf(payload.tool_input);
  const transcript = textOf(payload.transcript_path);
  switch (tool) {
    case 'Bash':
      return { tool, input, cwd: transcript && askedFolder(transcript, required(payload, 'tool_use_id')) };
    case 'apply_patch':
      return { tool: 'Patch', input: { patch: input.command } };
    case 'view_image':
      return { tool: 'Read', input: { file_path: input.path } };
    case 'spawn_agent':
      return { tool: 'Agent', input };
    default:
      return ownMcpCall(tool, input) ?? { tool, input };
  }
}

export async function resultOf(payload: JsonObject): Promise<CallResult> {
  const id = required(payload, 'tool_use_id');
  const response = objectOf(payload.tool_response);
  const output = textOf(payload.tool_response) ?? blocksText(response.content);
  const transcript = textOf(payload.transcript_path);
  if (payload.tool_name !== 'Bash' || !transcript)
    return { id, status: response.isError ? 'failed' : 'done', output };
  let ending = completion(transcript, id);
  for (const wait of WAITS_MS) {
    ending ??= await new Promise((resolve) => setTimeout(resolve, wait)).then(() =>
      completion(transcript, id),
    );
  }
  return { id, status: 'done', output, ...ending };
}
