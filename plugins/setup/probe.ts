import { PROBE_SESSION } from '@statewright/client';
import { runHook } from './programs.ts';
import { asObject, asText } from '../shared/payload.ts';

/** `Installer.probe` for a hook that speaks Claude Code's protocol. */
export function probeHook(hook: string, command: string, cwd: string): string | undefined {
  const payload = { session_id: PROBE_SESSION, cwd, hook_event_name: 'PreToolUse', tool_use_id: 'probe' };
  const { hookSpecificOutput } = runHook(hook, { ...payload, tool_name: 'Bash', tool_input: { command } });
  return asText(asObject(hookSpecificOutput).permissionDecisionReason);
}
