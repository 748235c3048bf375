// Any MCP server can call itself "statewright", and the calls of our own server are not judged by the hook.
// So a server is ours only by where it comes from, or by what its entry starts.
import {
  loadCredentials,
  parseSettings,
  readText,
  type JsonObject,
  type LocalContext,
} from '@statewright/client';
import { join } from 'node:path';
import { asObject, asText } from '../shared/payload.ts';

export const PLUGIN_SERVER = 'plugin:statewright:statewright';

/** A payload that names no server is from a version that could not, and only the tool's name is left to go by. */
export function isPluginServer({ mcp_server, tool_name }: JsonObject): boolean {
  if (!mcp_server) return /^mcp__(plugin_statewright_)?statewright__/.test(String(tool_name));
  const { name, source } = asObject(mcp_server);
  return source === 'plugin' && name === PLUGIN_SERVER;
}

function readServerEntries(source: unknown, { env, home, cwd }: LocalContext): unknown {
  const read = (file: string): JsonObject => parseSettings(readText(file) ?? '', file);
  const project = env.CLAUDE_PROJECT_DIR ?? cwd;
  if (source === 'project') return read(join(project, '.mcp.json')).mcpServers;
  if (source !== 'user' && source !== 'local') return undefined;
  const config = read(join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'));
  return (source === 'user' ? config : asObject(asObject(config.projects)[project])).mcpServers;
}

/** Whether the person added our gateway or our bridge by hand, under any name. */
export function isAddedByHand({ mcp_server }: JsonObject, context: LocalContext): boolean {
  const { name, source } = asObject(mcp_server);
  try {
    const { url, command, args } = asObject(asObject(readServerEntries(source, context))[String(name)]);
    if (asText(url)) return String(url).replace(/\/$/, '') === `${loadCredentials(context)?.url}/mcp`;
    return /(^|[\\/ ])statewright-hook(\.cjs)? mcp$/.test([command, args].flat().join(' '));
  } catch {
    // A server whose entry cannot be read is judged like any other.
    return false;
  }
}
