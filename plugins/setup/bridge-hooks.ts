import { HOST_TIMEOUT_SECONDS, type JsonObject } from '@statewright/client';
import { HOOK_TOOL, IS_WINDOWS } from '../shared/program.ts';
import type { InstallOptions } from './installer.ts';

/** On Windows nothing would start the bridge again after a crash, since its launcher is a shell script. */
export const usesBridgeHooks = ({ commandHooks }: InstallOptions): boolean => !commandHooks && !IS_WINDOWS;

/** A hook entry that passes these fields of its payload to the bridge. */
export const buildBridgeHook = (server: string, fields: string[]): JsonObject => ({
  type: 'mcp_tool',
  server,
  tool: HOOK_TOOL,
  input: Object.fromEntries(
    ['hook_event_name', 'session_id', 'cwd', 'transcript_path', 'tool_name', ...fields].map((name) => [
      name,
      `\${${name}}`,
    ]),
  ),
  timeout: HOST_TIMEOUT_SECONDS,
});
