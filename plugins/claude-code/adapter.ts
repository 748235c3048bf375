import {
  answerPrompt,
  parseSettings,
  readText,
  Session,
  matchSlashCommand,
  type JsonObject,
  type SessionOptions,
} from '@statewright/client';
import { dirname, join } from 'node:path';
import { refusal, reply, rewritten, sourceOf } from '../shared/hook-protocol.ts';
import { objectOf, required, textOf } from '../shared/payload.ts';
import { claudeFolder, PLUGIN } from './places.ts';
import { backgroundResults, callOf, isByPerson, resultOf, skipsPrompt } from './translate.ts';

function optionsOf(payload: JsonObject): SessionOptions {
  const transcript = textOf(payload.transcript_path);
  return {
    host: 'claude-code',
    id: required(payload, 'session_id'),
    actor: textOf(payload.agent_id),
    process: process.env.CLAUDE_PID,
    cwd: textOf(payload.cwd) ?? process.cwd(),
    folder: textOf(process.env.CLAUDE_PROJECT_DIR),
    hookFiles: [claudeFolder('settings.json'), claudeFolder('plugins')],
    notes: [claudeFolder('plans'), ...(transcript ? [join(dirname(transcript), 'memory')] : [])],
  };
}

async function beforeTool(payload: JsonObject): Promise<JsonObject | undefined> {
  const session = new Session(optionsOf(payload));
  const call = callOf(payload, (server) => session.adoptServer(server));
  const answer = await session.call(required(payload, 'tool_use_id'), call);
  if (answer.verdict !== 'allow') return refusal(answer);
  const updatedInput = rewritten(call.input, answer);
  return reply('PreToolUse', answer, {
    ...(skipsPrompt(payload) && { permissionDecision: 'allow' }),
    ...(updatedInput && { updatedInput }),
  });
}

async function onPrompt(payload: JsonObject): Promise<JsonObject | undefined> {
  const prompt = textOf(payload.prompt) ?? '';
  if (isByPerson(payload)) {
    return reply('UserPromptSubmit', await answerPrompt(optionsOf(payload), matchSlashCommand(prompt)));
  }
  const session = new Session(optionsOf(payload));
  const notes: string[] = [];
  const results = String(payload.source).endsWith('wakeup') ? [] : backgroundResults(prompt);
  for (const result of results) notes.push(...(await session.result(result)).notes);
  const answer = await session.prompt(false);
  return reply('UserPromptSubmit', { ...answer, notes: [...notes, ...answer.notes] });
}

function switchesOff(file: string): boolean {
  const { disableAllHooks, enabledPlugins, env } = parseSettings(readText(file) ?? '', file);
  const plugin = objectOf(enabledPlugins)[PLUGIN];
  return (
    disableAllHooks === true ||
    plugin === false ||
    (file === claudeFolder('settings.json') && plugin === undefined) ||
    Object.entries(objectOf(env)).some(
      ([name, value]) => /^(STATEWRIGHT|XDG)_/.test(name) && process.env[name] !== value,
    )
  );
}

/** Other changes of settings pass, such as the person's "always allow". */
function onConfigChange(payload: JsonObject): JsonObject | undefined {
  const file = textOf(payload.file_path);
  if (!file?.endsWith('.json') || !new Session(optionsOf(payload)).governed || !switchesOff(file))
    return undefined;
  return { decision: 'block', reason: 'That would switch Statewright off during a run. End the run first.' };
}

export async function respond(payload: JsonObject): Promise<JsonObject | undefined> {
  // Cursor can run Claude Code's hooks as well as its own, and a call must count once.
  if (payload.cursor_version !== undefined) return undefined;
  const event = required(payload, 'hook_event_name');
  switch (event) {
    case 'PreToolUse':
      return beforeTool(payload);
    case 'PostToolUse':
    case 'PostToolUseFailure':
      return reply(event, await new Session(optionsOf(payload)).result(resultOf(payload)));
    case 'SessionStart':
    case 'SubagentStart':
      return reply(event, await new Session(optionsOf(payload)).start(sourceOf(payload)));
    case 'UserPromptSubmit':
      return onPrompt(payload);
    case 'ConfigChange':
      return onConfigChange(payload);
    case 'Stop':
      return reply(event, { notes: [], notice: await new Session(optionsOf(payload)).stop() });
    default:
      return undefined;
  }
}
