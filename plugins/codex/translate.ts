import type { HostCall, HostResult, JsonObject } from '@statewright/client';
import { fileURLToPath } from 'node:url';
import { asObject, asText, joinTextBlocks, parseOwnMcpCall, requireText } from '../shared/payload.ts';
import { awaitInTranscript, findInTranscript } from '../shared/transcript.ts';

/** The payload's `cwd` is already the command's own folder, so no call needs one here. */
export function parseCall(payload: JsonObject): HostCall {
  // Codex joins a tool's namespace to its name with no separator.
  const tool = requireText(payload, 'tool_name')
    .replace(/^collaboration(?=\w)/, '')
    .replace(/^clock(?=[a-z])/, 'clock.');
  const input = asObject(payload.tool_input);
  switch (tool) {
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

/** Codex leaves a command's exit code out of its payloads, but writes it to the transcript. */
const awaitCompletion = (transcript: string, id: string): Promise<Partial<HostResult> | undefined> =>
  awaitInTranscript(transcript, `"${id}"`, (line) => {
    const { type, item } = asObject(line.payload);
    const { id: itemId, exit_code, cwd } = asObject(item);
    if (type !== 'item_completed' || itemId !== id) return undefined;
    if (typeof exit_code !== 'number' || typeof cwd !== 'string') return {};
    return { exit_code, cwd: cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd };
  });

function mayBeSandboxed(transcript: string | undefined): boolean {
  const pickPolicy = ({ payload }: JsonObject): string | undefined =>
    asText(asObject(asObject(payload).sandbox_policy).type);
  return !transcript || findInTranscript(transcript, '"sandbox_policy"', pickPolicy) !== 'danger-full-access';
}

/** Under `exec --ephemeral` there is no transcript, and only `statewright check` prints how it ended. */
function readCheckExitCode(payload: JsonObject, output: string): number | undefined {
  const command = String(asObject(payload.tool_input).command).replace(/^eval '(?:[^']|'"'"')*'; /, '');
  if (!/^\s*(?:cd [^\n;&|]+&& *)?statewright check [\w.-]+\s*$/.test(command)) return undefined;
  const ending = /^The check "[^"]+" (?:passed|failed with exit code (\d+))\.$/.exec(
    output.trimEnd().split('\n').at(-1) ?? '',
  );
  return ending ? Number(ending[1] ?? 0) : undefined;
}

export async function parseResult(payload: JsonObject): Promise<HostResult> {
  const id = requireText(payload, 'tool_use_id');
  const response = asObject(payload.tool_response);
  const output = asText(payload.tool_response) ?? joinTextBlocks(response.content);
  if (payload.tool_name !== 'Bash') return { id, status: response.isError ? 'failed' : 'done', output };
  const transcript = asText(payload.transcript_path);
  // Looked up only for the output of Node's test runner, where it matters.
  const losesChildOutput = / duration_ms /.test(output) && mayBeSandboxed(transcript);
  const result = { id, status: 'done', output, losesChildOutput } as const;
  if (transcript) return { ...result, ...(await awaitCompletion(transcript, id)) };
  return {
    ...result,
    exit_code: readCheckExitCode(payload, output),
    cwd: asText(payload.cwd),
  };
}
