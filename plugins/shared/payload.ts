import { isObject, type HostCall, type JsonObject } from '@statewright/client';

export const asText = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** Some hosts send an object as JSON text. Anything that is no object gives an empty one. */
export function decodeObject(value: unknown): JsonObject {
  try {
    return asObject(typeof value === 'string' ? JSON.parse(value) : value);
  } catch {
    return {};
  }
}

export function requireText(payload: JsonObject, field: string): string {
  const value = asText(payload[field]);
  if (value === undefined) throw new Error(`The host's payload has no "${field}".`);
  return value;
}

/** The same input under other field names. */
export const renameFields = (input: JsonObject, names: Record<string, string>): JsonObject =>
  Object.fromEntries(
    Object.entries(input).map(([name, value]) => [Object.hasOwn(names, name) ? names[name] : name, value]),
  );

/** A tool of our MCP server, by its name there. A proxied one, `shop__refund`, is `mcp__shop__refund` in workflows. */
export const createOwnCall = (name: string, input: JsonObject): HostCall => ({
  tool: name.includes('__') ? `mcp__${name}` : name,
  input,
  own: true,
});

/** Reads `mcp__<server>__<tool>`, where the server is ours. */
export function parseOwnMcpCall(name: string, input: JsonObject): HostCall | undefined {
  const tool = /^mcp__statewright__(.+)$/.exec(name)?.[1];
  return tool === undefined ? undefined : createOwnCall(tool, input);
}

/** These change nothing on this machine, so they need no permission prompt. `statewright_run_agent` does. */
export const PROMPTLESS_TOOLS = [
  ...['load_workflow', 'start', 'get_state', 'get_status', 'transition', 'await_approval', 'force_state'],
  ...['pause', 'deactivate', 'stop', 'list_workflows', 'get_workflow', 'create_workflow'],
].map((name) => `statewright_${name}`);

export const needsNoPrompt = ({ own, tool }: HostCall): boolean => !!own && PROMPTLESS_TOOLS.includes(tool);

/** The text among a tool result's content blocks. */
export const joinTextBlocks = (blocks: unknown): string =>
  Array.isArray(blocks) ? blocks.map((block) => asText(asObject(block).text) ?? '').join('\n') : '';
