import type { HostCall, HostResult, JsonObject } from '@statewright/client';
import {
  joinTextBlocks,
  needsNoPrompt,
  asObject,
  createOwnCall,
  requireText,
  asText,
} from '../shared/payload.ts';
import { isPluginServer } from './servers.ts';

/** The engine speaks Claude Code's tools, so little needs translating. */
export function parseCall(payload: JsonObject, isAddedByHand = (): boolean => false): HostCall {
  const tool = requireText(payload, 'tool_name');
  const input = asObject(payload.tool_input);
  // It runs on another machine, where no hook of ours sees its calls.
  if (tool === 'Agent' && input.isolation === 'remote') return { tool: 'RemoteAgent', input };
  const name = tool.startsWith('mcp__') && /^mcp__.+?__(.+)$/.exec(tool)?.[1];
  return name && (isPluginServer(payload) || isAddedByHand()) ? createOwnCall(name, input) : { tool, input };
}

/** A server that the person added by hand keeps the host's permission prompt. */
export const skipsPrompt = (payload: JsonObject): boolean => needsNoPrompt(parseCall(payload));

/** A response also holds what the model never sees, such as the whole file before an edit. */
function readShownOutput(response: unknown): string {
  if (typeof response === 'string') return response;
  if (Array.isArray(response)) return joinTextBlocks(response);
  const { stdout, stderr, file, content, filePath, result } = asObject(response);
  if (filePath !== undefined) return '';
  if (typeof stdout === 'string') return stdout + (asText(stderr) ?? '');
  return asText(asObject(file).content ?? content ?? result) ?? JSON.stringify(response ?? '');
}

export function parseResult(payload: JsonObject): HostResult {
  const id = requireText(payload, 'tool_use_id');
  const shell = payload.tool_name === 'Bash';
  if (payload.hook_event_name === 'PostToolUseFailure') {
    const output = asText(payload.error) ?? '';
    if (!shell) return { id, status: 'failed', output };
    const code = payload.is_interrupt ? undefined : /^Exit code ([1-9]\d*)/.exec(output)?.[1];
    return { id, status: 'done', output, exit_code: code ? Number(code) : undefined };
  }
  const response = asObject(payload.tool_response);
  const output = readShownOutput(payload.tool_response);
  if (response.backgroundTaskId || payload.tool_name === 'Monitor')
    return { id, status: 'background', output };
  // Claude Code also reports success for codes that it takes as harmless, such as grep's 1.
  const zero = shell && !response.interrupted && !response.returnCodeInterpretation && !response.exitMeaning;
  return {
    id,
    status: 'done',
    output,
    exit_code: zero ? 0 : undefined,
    outputFile: asText(response.persistedOutputPath),
  };
}

/** Claude Code also submits prompts itself: notifications, and wake-ups whose words the model chose. */
export const isByPerson = ({ prompt, source }: JsonObject): boolean =>
  !/^system$|^poll_event$|wakeup$/.test(String(source)) && !/^\s*<task-notification>/.test(String(prompt));

/** How background calls ended, which Claude Code tells in a prompt of its own making. */
export const parseBackgroundResults = (prompt: string): HostResult[] =>
  prompt.split('<task-notification>').flatMap((notification) => {
    const id = /<tool-use-id>([^<]+)</.exec(notification)?.[1];
    const status = /<status>(\w+)</.exec(notification)?.[1];
    // Anchored at the end, since the summary begins with words that the model chose.
    const told = /exit code (\d+)\)?<\/summary>/.exec(notification)?.[1];
    const sure = told !== undefined && status === (told === '0' ? 'completed' : 'failed');
    return id && status ? [{ id, status: 'done', exit_code: sure ? Number(told) : undefined }] : [];
  });
