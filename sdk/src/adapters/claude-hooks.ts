import type {
  HookCallbackMatcher,
  HookEvent,
  HookInput,
  HookJSONOutput,
  Options,
} from '@anthropic-ai/claude-agent-sdk';
import type { HostResult, JsonObject } from '@statewright/client';
import { isByPerson, parseBackgroundResults, parseCall, parseResult } from '@statewright/plugins/claude-code';
import { renderOutput } from '@statewright/plugins/hook-protocol';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { TRANSITION_TOOL } from '../tools/transition.ts';
import type { Abortable, Session } from '../types.ts';

/** Not "statewright", which a server that the user has set up may be called. */
export const SERVER = 'statewright_sdk';

/** A hook or the transition tool may wait for a person. This is about the longest that a timer can. */
export const WAIT_SECONDS = 24 * 24 * 3600;

type Payload<Event extends HookEvent> = Extract<HookInput, { hook_event_name: Event }>;
type Handlers = {
  [Event in HookEvent]?: (payload: Payload<Event>, options: Abortable) => Promise<JsonObject | undefined>;
};

const isTransition = ({ tool_name }: { tool_name: string }): boolean =>
  tool_name === `mcp__${SERVER}__${TRANSITION_TOOL.name}`;

const tell = ({ hook_event_name }: HookInput, notes: string[], decision?: JsonObject) =>
  renderOutput(hook_event_name, { notes }, decision);

function createHandlers(session: Session, { env = process.env }: Options): Handlers {
  const plans = join(env.CLAUDE_CONFIG_DIR || join(env.HOME ?? homedir(), '.claude'), 'plans');

  const report = ({ exit_code, ...result }: HostResult, actor: string | undefined, options: Abortable) =>
    session.report({ ...result, exitCode: exit_code, actor }, options);

  async function judge(payload: Payload<'PreToolUse' | 'PreSkillShellCommand'>, options: Abortable) {
    const { tool, input } = parseCall({ ...payload, mcp_server: {} });
    const { tool_use_id: id, cwd, agent_id: actor, transcript_path } = payload;
    const notesFolders = [plans, join(dirname(transcript_path), 'memory')];
    return session.judge({ id, tool, input, cwd, actor, notesFolders }, options);
  }

  const reportResult = async (payload: Payload<'PostToolUse' | 'PostToolUseFailure'>, options: Abortable) =>
    isTransition(payload)
      ? undefined
      : tell(payload, await report(parseResult(payload), payload.agent_id, options));

  return {
    async UserPromptSubmit(payload, options) {
      const notes: string[] = [];
      if (isByPerson(payload)) await session.beginTurn(options);
      // The model chose the words of a wake-up, so they prove nothing.
      else if (!payload.source?.endsWith('wakeup'))
        for (const result of parseBackgroundResults(payload.prompt))
          notes.push(...(await report(result, undefined, options)));
      return tell(payload, [...notes, session.briefing]);
    },
    SubagentStart: async (payload) => tell(payload, [session.briefing]),
    SessionStart: async (payload) =>
      payload.source === 'compact' ? tell(payload, [session.briefing]) : undefined,

    async PreToolUse(payload, options) {
      if (isTransition(payload)) return tell(payload, [], { permissionDecision: 'allow' });
      const verdict = await judge(payload, options);
      if (!verdict.allowed)
        return tell(payload, [], { permissionDecision: 'deny', permissionDecisionReason: verdict.reason });
      const { notes, command } = verdict;
      return tell(
        payload,
        notes,
        command ? { updatedInput: { ...(payload.tool_input as JsonObject), command } } : {},
      );
    },
    async PreSkillShellCommand(payload, options) {
      const verdict = await judge(payload, options);
      return verdict.allowed ? undefined : { decision: 'block', reason: verdict.reason };
    },
    PostToolUse: reportResult,
    PostToolUseFailure: reportResult,

    async Stop(payload, options) {
      const reason = await session.endTurn(payload.last_assistant_message ?? '', options);
      return reason === undefined ? undefined : { decision: 'block', reason };
    },
  };
}

/** The program's own hooks, and then ours. */
export function createHooks(session: Session, options: Options): Options['hooks'] {
  const hooks = { ...options.hooks };
  for (const [event, handle] of Object.entries(createHandlers(session, options))) {
    const ours: HookCallbackMatcher = {
      hooks: [
        async (payload, _id, { signal }) =>
          ((await handle(payload as never, { signal })) ?? {}) as HookJSONOutput,
      ],
      timeout: WAIT_SECONDS,
      onFailure: event.startsWith('Pre') ? 'block' : 'continue',
    };
    hooks[event as HookEvent] = [...(hooks[event as HookEvent] ?? []), ours];
  }
  return hooks;
}
