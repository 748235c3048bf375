import {
  createContext,
  handle,
  parseSlashCommand,
  SLASH_USAGE,
  watchWhileWaiting,
  type Answer,
  type HostEvent,
  type SessionOptions,
  type StartSource,
} from '@statewright/client';
import { formatRefusal } from '../shared/hook-protocol.ts';
import { joinTextBlocks } from '../shared/payload.ts';
import { rewriteInput } from '../shared/rewrite.ts';
import { mcpServerEntry } from '../shared/program.ts';
import type { PiContext, PiMessage, Pi, ToolCallBlock } from './extension-api.ts';
import { extensionFile } from './places.ts';
import { isCall, recoverCalls } from './recover.ts';
import { parseCall, isWrapper, parseResult } from './translate.ts';
import { toEngineToolName, StateFollower } from './state-follower.ts';

const SOURCES: Record<string, StartSource> = {
  new: 'clear',
  fork: 'fork',
  resume: 'resume',
  reload: 'resume',
};

export default function statewright(pi: Pi): void {
  const follower = new StateFollower(pi);
  /** The notes on calls that are running, shown with their results. */
  const running = new Map<string, string[]>();
  /** Calls of tools that we hid, which Pi answers with a bare "not found". */
  const hiddenCalls = new Map<string, ToolCallBlock>();
  let forNextPrompt: string[] = [];
  let governed = false;
  /** The agent's latest message, and whether it has been sent back to work since the last prompt. */
  let turn = { message: '', repeated: false };
  let stopWatching: (() => void) | undefined;

  const describeSession = (context: PiContext): SessionOptions => ({
    host: 'pi',
    id: context.sessionManager.getSessionId(),
    process: String(process.pid),
    cwd: context.cwd,
    hookFiles: [extensionFile()],
    wants: { snapshot: true, tools: follower.tools.map(toEngineToolName) },
  });

  async function ask(context: PiContext, event: HostEvent): Promise<Answer> {
    const answer = await handle({ ...event, session: describeSession(context) }, createContext());
    governed = answer.governed;
    await follower.follow(answer, context);
    return answer;
  }

  const message = (notes: string[]) => ({
    customType: 'statewright',
    content: [...new Set(notes)].join('\n'),
    display: true,
  });

  /** Puts the state's own refusal in place of "not found". */
  async function explainHiddenTool(
    result: PiMessage,
    call: ToolCallBlock,
    context: PiContext,
  ): Promise<PiMessage | undefined> {
    const answer = await ask(context, {
      type: 'call',
      id: call.id,
      call: parseCall(call.name, call.arguments),
    });
    if (answer.verdict !== 'allow')
      return { ...result, content: [{ type: 'text', text: formatRefusal(answer) }] };
    await ask(context, { type: 'result', result: { id: call.id, status: 'failed' } });
    return undefined;
  }

  pi.registerMcpServer('statewright', { ...mcpServerEntry(), exposure: 'direct' });

  pi.registerCommand('statewright', {
    description: `Statewright: ${SLASH_USAGE}`,
    async handler(words, context) {
      const { notes, run } = await ask(context, { type: 'command', words });
      pi.sendMessage(message(notes));
      const { tool, task } = parseSlashCommand(words);
      if (run && governed && task && tool === 'statewright_load_workflow') pi.sendUserMessage(task);
    },
  });

  pi.on('session_start', async ({ reason }, context) => {
    stopWatching?.();
    stopWatching = watchWhileWaiting(describeSession(context), createContext());
    forNextPrompt = (await ask(context, { type: 'start', source: SOURCES[reason] ?? 'startup' })).notes;
  });

  pi.on('session_compact', async (_event, context) => {
    const { notes } = await ask(context, { type: 'start', source: 'compact' });
    if (notes.length > 0) pi.sendMessage(message(notes));
  });

  pi.on('input', async ({ source, text }, context) => {
    turn = { message: '', repeated: false };
    forNextPrompt.push(
      ...(await ask(context, { type: 'prompt', person: source !== 'extension', task: text })).notes,
    );
  });

  pi.on('before_agent_start', () =>
    forNextPrompt.length > 0 ? { message: message(forNextPrompt.splice(0)) } : undefined,
  );

  pi.on('agent_before_settle', async (event, context) => {
    if (event.continue || event.outcome !== 'completed') return undefined;
    const answer = await ask(context, { type: 'stop', ...turn });
    if (answer.verdict === 'allow') return undefined;
    turn.repeated = true;
    const entry = { type: 'custom_message', ...message([formatRefusal(answer)]) };
    return { entries: [...event.entries, entry], continue: true };
  });

  pi.on('message_end', async (event, context) => {
    if (event.message.role === 'assistant') turn.message = joinTextBlocks(event.message.content);
    const call = hiddenCalls.get(event.message.toolCallId ?? '');
    let replaced: PiMessage | undefined;
    if (call) {
      hiddenCalls.delete(call.id);
      replaced = await explainHiddenTool(event.message, call, context);
    } else if (event.message.role === 'assistant' && governed) {
      replaced = recoverCalls(event.message, follower.tools);
      for (const block of (replaced ?? event.message).content.filter(isCall)) {
        if (follower.hidden.includes(block.name)) hiddenCalls.set(block.id, block);
      }
    }
    return replaced && { message: replaced };
  });

  pi.on('tool_call', async ({ toolName, toolCallId, input }, context) => {
    if (isWrapper(toolName)) return undefined;
    hiddenCalls.delete(toolCallId);
    const answer = await ask(context, { type: 'call', id: toolCallId, call: parseCall(toolName, input) });
    if (answer.verdict !== 'allow') return { block: true, reason: formatRefusal(answer) };
    Object.assign(input, rewriteInput(input, answer));
    running.set(toolCallId, answer.notes);
    return undefined;
  });

  pi.on('tool_result', async (event, context) => {
    const before = running.get(event.toolCallId);
    if (!before) return undefined;
    running.delete(event.toolCallId);
    const notes = [...before, ...(await ask(context, { type: 'result', result: parseResult(event) })).notes];
    if (notes.length === 0) return undefined;
    const { content, structuredContent } = event;
    return { content: [...content, { type: 'text', text: notes.join('\n') }], structuredContent };
  });
}
