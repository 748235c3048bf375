import type { CallResult } from '@statewright/api';
import type { HostCall, JsonObject } from '@statewright/client';
import {
  joinTextBlocks,
  needsNoPrompt,
  asObject,
  createOwnCall,
  parseOwnMcpCall,
  requireText,
  asText,
} from '../shared/payload.ts';

const WORKFLOW_TOOL =
  /^mcp__(.+)__(statewright_(?:load_workflow|start|get_state|transition|await_approval|list_workflows|get_workflow|create_workflow|pause|deactivate|stop|get_status|force_state|run_agent))$/;

/**
 * The engine speaks Claude Code's tools, so only our own need translating. A person who adds our server by hand
 * names it freely, so `isOurs` is asked about any server that has a workflow tool.
 */
export function parseCall(payload: JsonObject, isOurs?: (server: string) => boolean): HostCall {
  const tool = requireText(payload, 'tool_name');
  const input = asObject(payload.tool_input);
  const [, server, name] = WORKFLOW_TOOL.exec(tool) ?? [];
  if (server && name && isOurs?.(server)) return createOwnCall(name, input);
  return parseOwnMcpCall(tool, input) ?? { tool, input };
}

/** A server of another name keeps the host's permission prompt, since it may not be ours after all. */
export function skipsPrompt(payload: JsonObject): boolean {
  const call = parseOwnMcpCall(requireText(payload, 'tool_name'), {});
  return !!call && needsNoPrompt(call);
}

/** A response also holds what the model never sees, such as the whole file before an edit. */
function readShownOutput(response: unknown): string {
  if (typeof response === 'string') return response;
  if (Array.isArray(response)) return joinTextBlocks(response);
  const { stdout, stderr, file, content, filePath, result } = asObject(response);
  if (filePath !== undefined) return '';
  if (typeof stdout === 'string') return stdout + (asText(stderr) ?? '');
  return asText(asObject(file).content ?? content ?? result) ?? JSON.stringify(response ?? '');
}

export function parseResult(payload: JsonObject): CallResult {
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
  return { id, status: 'done', output, exit_code: zero ? 0 : undefined };
}

/** Claude Code also submits prompts itself: notifications, and wake-ups whose words the model chose. */
export const isByPerson = ({ prompt, source }: JsonObject): boolean =>
  !/^system$|wakeup$/.test(String(source)) && !/^\s*<task-notification>/.test(String(prompt));

/** How background calls ended, which Claude Code tells in a prompt of its own making. */
export const parseBackgroundResults = (prompt: string): CallResult[] =>
  prompt.split('<task-notification>').flatMap((notification) => {
    const id = /<tool-use-id>([^<]+)</.exec(notification)?.[1];
    const status = /<status>(\w+)</.exec(notification)?.[1];
    // Anchored at the end, since the summary begins with words that the model chose.
    const told = /exit code (\d+)\)?<\/summary>/.exec(notification)?.[1];
    const sure = told !== undefined && status === (told === '0' ? 'completed' : 'failed');
    return id && status ? [{ id, status: 'done', exit_code: sure ? Number(told) : undefined }] : [];
  });
