import {
  answerPrompt,
  parseSlashCommand,
  Session,
  SLASH_USAGE,
  type Answer,
  type SessionOptions,
  type StartSource,
} from '@statewright/client';
import { rewritten } from '../shared/hook-protocol.ts';
import { refusalText } from '../shared/in-process.ts';
import { mcpServer } from '../shared/program.ts';
import type { Context, Message, Pi, ToolCallBlock } from './host.ts';
import { extensionFile } from './places.ts';
import { isCall, recoverCalls } from './recover.ts';
import { callOf, isWrapper, resultOf } from './translate.ts';
import { registryName, Tuner } from './tuner.ts';

const SOURCES: Record<string, StartSource> = {
  new: 'clear',
  fork: 'fork',
  resume: 'resume',
  reload: 'resume',
};

export default function statewright(pi: Pi): void {
  const tuner = new Tuner(pi);
  /** The notes on calls that are running, shown with their results. */
  const running = new Map<string, string[]>();
  /** Calls of tools that we hid, which Pi answers with a bare "not found". */
  const unheard = new Map<string, ToolCallBlock>();
  let forNextPrompt: string[] = [];
  let governed = false;

  const optionsOf = (context: Context): SessionOptions => ({
    host: 'pi',
    id: context.sessionManager.getSessionId(),
    process: String(process.pid),
    cwd: context.cwd,
    hookFiles: [extensionFile()],
    wants: { snapshot: true, tools: tuner.tools.map(registryName) },
  });

  async function ask(context: Context, question: (session: Session) => Promise<Answer>): Promise<Answer> {
    const answer = await question(new Session(optionsOf(context)));
    governed = answer.governed;
    await tuner.follow(answer, context);
    return answer;
  }

  const message = (notes: string[]) => ({
    customType: 'statewright',
    content: [...new Set(notes)].join('\n'),
    display: true,
  });

  /** Puts the state's own refusal in place of "not found". */
  async function explain(
    result: Message,
    call: ToolCallBlock,
    context: Context,
  ): Promise<Message | undefined> {
    const answer = await ask(context, (session) => session.call(call.id, callOf(call.name, call.arguments)));
    if (answer.verdict !== 'allow')
      return { ...result, content: [{ type: 'text', text: refusalText(answer) }] };
    await ask(context, (session) => session.result({ id: call.id, status: 'failed' }));
    return undefined;
  }

  pi.registerMcpServer('statewright', { ...mcpServer(), exposure: 'direct' });

  pi.registerCommand('statewright', {
    description: `Statewright: ${SLASH_USAGE}`,
    async handler(words, context) {
      const { notes, run } = await ask(context, () => answerPrompt(optionsOf(context), words));
      pi.sendMessage(message(notes));
      const { tool, task } = parseSlashCommand(words);
      if (run && governed && task && tool === 'statewright_load_workflow') pi.sendUserMessage(task);
    },
  });

  pi.on('session_start', async ({ reason }, context) => {
    forNextPrompt = (await ask(context, (session) => session.start(SOURCES[reason] ?? 'startup'))).notes;
  });

  pi.on('session_compact', async (_event, context) => {
    const { notes } = await ask(context, (session) => session.start('compact'));
    if (notes.length > 0) pi.sendMessage(message(notes));
  });

  pi.on('input', async ({ source }, context) => {
    forNextPrompt.push(...(await ask(context, (session) => session.prompt(source !== 'extension'))).notes);
  });

  pi.on('before_agent_start', () =>
    forNextPrompt.length > 0 ? { message: message(forNextPrompt.splice(0)) } : undefined,
  );

  pi.on('message_end', async (event, context) => {
    const call = unheard.get(event.message.toolCallId ?? '');
    let replaced: Message | undefined;
    if (call) {
      unheard.delete(call.id);
      replaced = await explain(event.message, call, context);
    } else if (event.message.role === 'assistant' && governed) {
      replaced = recoverCalls(event.message, tuner.tools);
      for (const block of (replaced ?? event.message).content.filter(isCall)) {
        if (tuner.hidden.includes(block.name)) unheard.set(block.id, block);
      }
    }
    return replaced && { message: replaced };
  });

  pi.on('tool_call', async ({ toolName, toolCallId, input }, context) => {
    if (isWrapper(toolName)) return undefined;
    unheard.delete(toolCallId);
    const answer = await ask(context, (session) => session.call(toolCallId, callOf(toolName, input)));
    if (answer.verdict !== 'allow') return { block: true, reason: refusalText(answer) };
    Object.assign(input, rewritten(input, answer));
    running.set(toolCallId, answer.notes);
    return undefined;
  });

  pi.on('tool_result', async (event, context) => {
    const before = running.get(event.toolCallId);
    if (!before) return undefined;
    running.delete(event.toolCallId);
    const notes = [...before, ...(await ask(context, (session) => session.result(resultOf(event)))).notes];
    if (notes.length === 0) return undefined;
    const { content, structuredContent } = event;
    return { content: [...content, { type: 'text', text: notes.join('\n') }], structuredContent };
  });
}
