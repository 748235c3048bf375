// opencode drops a plugin that throws while loading or exports anything but functions, and then runs unguarded.
import {
  createContext,
  listVariablesToUnset,
  SLASH_PROMPT,
  SLASH_USAGE,
  watchWhileWaiting,
  type Answer,
  type HostEvent,
} from '@statewright/client';
import { formatRefusal } from '../shared/hook-protocol.ts';
import { joinTextBlocks } from '../shared/payload.ts';
import { hookProgram } from '../shared/program.ts';
import { Conversation } from './conversation.ts';
import type { OpencodeClient, PluginHooks, MessagePart } from './plugin-api.ts';
import { pluginFile } from './places.ts';
import { appendNotes, parseCall, isWrapper, parseResult } from './translate.ts';

export async function statewright({
  client,
  directory,
}: {
  client: OpencodeClient;
  directory: string;
}): Promise<PluginHooks> {
  const conversations = new Map<string, Conversation>();
  /** What the gateway said of the calls that are running. */
  const running = new Map<string, Answer>();
  /** Notes for sessions whose conversation was just compacted. */
  const restated = new Map<string, string[]>();
  let servers = ['statewright'];
  /** opencode does not wait for its event handlers, so the next call does. */
  let reporting: Promise<unknown> = Promise.resolve();

  async function findConversation(id: string): Promise<Conversation> {
    const known = conversations.get(id);
    if (known) return known;
    const { data } = await client.session.get({ path: { id } });
    if (!data) throw new Error('Statewright cannot tell which session this is, so the call is refused.');
    const parent = data.parentID ? await findConversation(data.parentID) : undefined;
    const whose = parent ? { id: parent.options.id, actor: id } : { id };
    const place = { cwd: directory, hookFiles: [pluginFile()] };
    const fresh = new Conversation(client, {
      host: 'opencode',
      ...whose,
      ...place,
      wants: { snapshot: true },
    });
    conversations.set(id, fresh);
    if (!parent) watchWhileWaiting(fresh.options, createContext());
    return fresh;
  }

  return {
    async config(config) {
      const command = { description: `Statewright: ${SLASH_USAGE}`, template: SLASH_PROMPT };
      config.mcp = { ...config.mcp, statewright: { type: 'local', command: hookProgram('mcp', '--bare') } };
      config.command = { statewright: command, ...config.command };
      servers = Object.keys(config.mcp);
    },

    async 'command.execute.before'({ command, sessionID, arguments: words }) {
      if (command === 'statewright') (await findConversation(sessionID)).command = words;
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      if (parts.every(({ synthetic }) => synthetic)) return;
      const conversation = await findConversation(sessionID);
      const { options, command, started } = conversation;
      Object.assign(conversation, { started: true, command: undefined, turn: {} });
      const task = joinTextBlocks(parts.filter(({ synthetic }) => !synthetic));
      const events: HostEvent[] = started
        ? []
        : [{ type: 'start', source: options.actor ? 'subagent' : 'startup' }];
      if (options.actor) events.push({ type: 'status' });
      else
        events.push(
          command === undefined
            ? { type: 'prompt', person: true, task }
            : { type: 'command', words: command },
        );
      const answers: Answer[] = [];
      for (const event of events) answers.push(await conversation.handle(event));
      for (const answer of answers) await conversation.applyAtPrompt(message, answer);
      const notes = [...new Set(answers.flatMap((answer) => answer.notes))].join('\n');
      const text = parts.findLast(({ type }) => type === 'text');
      if (text && notes) text.text = `${text.text}\n\n<statewright>\n${notes}\n</statewright>`;
    },

    async 'chat.params'({ sessionID, agent, model }, { options }) {
      const conversation = conversations.get(sessionID);
      const level = conversation?.modelSettings.thinking;
      // Titles and summaries come through here too, under agents of their own.
      if (!level || agent !== conversation.agent) return;
      const effort = level === 'off' ? 'none' : level;
      Object.assign(options, model.variants?.[effort] ?? { reasoningEffort: effort });
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      if (isWrapper(tool)) return;
      await reporting;
      const conversation = await findConversation(sessionID);
      const answer = await conversation.handle({
        type: 'call',
        id: callID,
        call: parseCall(tool, args, servers),
      });
      answer.notes.unshift(...(restated.get(sessionID) ?? []));
      restated.delete(sessionID);
      if (answer.verdict !== 'allow') {
        await conversation.applyMidTurn(answer);
        throw new Error(formatRefusal(answer));
      }
      if (answer.stamp) args._session = answer.stamp;
      running.set(`${sessionID} ${callID}`, answer);
    },

    async 'shell.env'({ sessionID, callID }, { env }) {
      const scope = running.get(`${sessionID} ${callID}`)?.env;
      if (!scope) return;
      for (const name of listVariablesToUnset(scope)) env[name] = undefined;
      Object.assign(env, scope.set);
    },

    async 'tool.execute.after'({ sessionID, callID }, result) {
      const before = running.get(`${sessionID} ${callID}`);
      if (!before) return;
      running.delete(`${sessionID} ${callID}`);
      const conversation = await findConversation(sessionID);
      const answer = await conversation.handle({ type: 'result', result: parseResult(callID, result) });
      appendNotes(result, [...before.notes, ...answer.notes]);
      await conversation.applyMidTurn(answer);
    },

    async event({ event: { type, properties } }) {
      const { sessionID = '', callID = '', state } = properties.part ?? (properties as MessagePart);
      const { info, part } = properties;
      const conversation = conversations.get(info?.sessionID ?? sessionID);
      if (!conversation) return;
      const { turn } = conversation;
      if (type === 'message.updated' && info?.role === 'assistant') {
        turn.messageId = info.error ? undefined : info.id;
      } else if (part?.type === 'text' && part.messageID === turn.messageId) {
        turn.message = part.text;
      } else if (type === 'session.idle') {
        await reporting.then(() => conversation.endTurn()).catch(() => undefined);
      } else if (type === 'session.compacted') {
        reporting = conversation
          .handle({ type: 'start', source: 'compact' })
          .then(({ notes }) => restated.set(sessionID, notes));
      } else if (state?.status === 'error' && running.delete(`${sessionID} ${callID}`)) {
        // A tool that throws gets no "after".
        reporting = conversation.handle({
          type: 'result',
          result: { id: callID, status: 'failed', output: state.error },
        });
      }
    },
  };
}
