import { PROBE_SESSION, type JsonObject } from '@statewright/client';
import { asObject, asText, decodeObject, joinTextBlocks } from '../shared/payload.ts';
import { HOOK_TOOL, bridgeCommand } from '../shared/program.ts';
import { runHook } from './programs.ts';

function askBridge(host: string, payload: JsonObject): JsonObject {
  const params = { name: HOOK_TOOL, arguments: payload };
  const { result } = runHook(bridgeCommand(host), { jsonrpc: '2.0', id: 1, method: 'tools/call', params });
  const text = joinTextBlocks(asObject(result).content);
  if (asObject(result).isError) throw new Error(text);
  return decodeObject(text);
}

/** `Installer.probe` for a hook entry in Claude Code's format, which names a command or the bridge. */
export function probeHook(host: string, entry: unknown, command: string, cwd: string): string | undefined {
  const call = { tool_use_id: 'probe', tool_name: 'Bash', tool_input: { command } };
  const payload = { session_id: PROBE_SESSION, cwd, hook_event_name: 'PreToolUse', ...call };
  const [hook] = [asObject(entry).hooks].flat().map(asObject);
  const reply =
    hook?.type === 'mcp_tool' ? askBridge(host, payload) : runHook(String(hook?.command), payload);
  return asText(asObject(reply.hookSpecificOutput).permissionDecisionReason);
}
