import { parseSettings, readText, type JsonObject, type LocalContext } from '@statewright/client';
import { asObject, asText, requireText } from '../shared/payload.ts';
import { claudePath, PLUGIN } from './places.ts';

function switchesHooksOff(file: string, context: LocalContext): boolean {
  const { disableAllHooks, enabledPlugins, env } = parseSettings(readText(file) ?? '', file);
  const plugin = asObject(enabledPlugins)[PLUGIN];
  return (
    disableAllHooks === true ||
    plugin === false ||
    (file === claudePath('settings.json', context) && plugin === undefined) ||
    Object.entries(asObject(env)).some(
      ([name, value]) => /^(STATEWRIGHT|XDG)_/.test(name) && context.env[name] !== value,
    )
  );
}

/** Blocks a change of settings that would end enforcement during a run. Others pass, such as "always allow". */
export function judgeConfigChange(payload: JsonObject, context: LocalContext): JsonObject | undefined {
  const file = asText(payload.file_path);
  const cache = context.sessions.read({ host: 'claude-code', session: requireText(payload, 'session_id') });
  if (!file?.endsWith('.json') || !cache?.governed || !switchesHooksOff(file, context)) return undefined;
  return { decision: 'block', reason: 'That would switch Statewright off during a run. End the run first.' };
}
