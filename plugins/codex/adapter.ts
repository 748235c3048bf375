import {
  answerPrompt,
  Session,
  matchSlashCommand,
  type JsonObject,
  type SessionOptions,
} from '@statewright/client';
import { refusal, reply, rewritten, sourceOf } from '../shared/hook-protocol.ts';
import { needsNoPrompt, ownMcpCall, required, textOf } from '../shared/payload.ts';
import { codexFolder } from './places.ts';
import { callOf, resultOf } from './translate.ts';

const optionsOf = (payload: JsonObject): SessionOptions => ({
  host: 'codex',
  id: required(payload, 'session_id'),
  actor: textOf(payload.agent_id),
  cwd: textOf(payload.cwd) ?? process.cwd(),
  folder: textOf(payload.workspace_cwd),
  hookFiles: [codexFolder('config.toml'), codexFolder('hooks.json')],
  traits: { patchFollows: true },
});

async function beforeTool(payload: JsonObject): Promise<JsonObject | undefined> {
  const call = callOf(payload);
  const answer = await new Session(optionsOf(payload)).call(required(payload, 'tool_use_id'), call);
  if (answer.verdict !== 'allow') return refusal(answer);
  const updatedInput = rewritten(call.input, answer);
  // Codex takes "allow" only together with a new input, and a new input only with "allow".
  return reply('PreToolUse', answer, updatedInput && { permissionDecision: 'allow', updatedInput });
}

export async function respond(payload: JsonObject): Promise<JsonObject | undefined> {
  const event = required(payload, 'hook_event_name');
  switch (event) {
    case 'PreToolUse':
      return beforeTool(payload);
    case 'PermissionRequest': {
      const call = ownMcpCall(required(payload, 'tool_name'), {});
      return call && needsNoPrompt(call)
        ? reply(event, { notes: [] }, { decision: { behavior: 'allow' } })
        : undefined;
    }
    case 'PostToolUse': {
      const session = new Session(optionsOf(payload));
      return session.listening ? reply(event, await session.result(await resultOf(payload))) : undefined;
    }
    case 'SessionStart':
    case 'SubagentStart':
      return reply(event, await new Session(optionsOf(payload)).start(sourceOf(payload)));
    case 'UserPromptSubmit': {
      const options = optionsOf(payload);
      // A subagent's prompt comes from its parent, not from a person.
      if (options.actor) return reply(event, await new Session(options).prompt(false));
      return reply(event, await answerPrompt(options, matchSlashCommand(textOf(payload.prompt) ?? '')));
    }
    case 'Stop':
      return reply(event, { notes: [], notice: await new Session(optionsOf(payload)).stop() });
    default:
      return undefined;
  }
}
