// opencode drops a plugin that throws while loading or exports anything but functions, and then runs unguarded.
import {
  answerPrompt,
  listVariablesToUnset,
  SLASH_PROMPT,
  SLASH_USAGE,
  type Answer,
} from '@statewright/client';
import { refusalText } from '../shared/in-process.ts';
import { hookProgram } from '../shared/program.ts';
import { Conversation } from './conversation.ts';
import type { Client, Hooks, Part } from './host.ts';
import { pluginFile } from './places.ts';
import { annotate, callOf, isWrapper, resultOf } from './translate.ts';

export async function statewright({
  client,
  directory,
}: {
  client: Client;
  directory: string;
}): Promise<Hooks> {
  const conversations = new Map<string, Conversation>();
  /** What the gateway said of the calls that are running. */
  const running = new Map<string, Answer>();
  /** Notes for sessions whose conversation was just compacted. */
  const restated = new Map<string, string[]>();
  let servers = ['statewright'];
  /** opencode does not wait for its event handlers, so the next call does. */
  let reporting: Promise<unknown> = Promise.resolve();

  async function conversationOf(id: string): Promise<Conversation> {
    const known = conversations.get(id);
    if (known) return known;
    const { data } = await client.session.get({ path: { id } });
    if (!data) throw new Error('Statewright cannot tell which session this is, so the call is refused.');
    const parent = data.parentID ? await conversationOf(data.parentID) : undefined;
    const whose = parent ? { id: parent.options.id, actor: id } : { id };
    const place = { cwd: directory, hookFiles: [pluginFile()] };
    const fresh = new Conversation(client, {
      host: 'opencode',
      ...whose,
      ...place,
      wants: { snapshot: true },
    });
    conversations.set(id, fresh);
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
      if (command === 'statewright') (await conversationOf(sessionID)).command = words;
    },

    async 'chat.message'({ sessionID }, { message, parts }) {
      if (parts.every(({ synthetic }) => synthetic)) return;
      const conversation = await conversationOf(sessionID);
      const { options, command, started } = conversation;
      Object.assign(conversation, { started: true, command: undefined });
      const answers = [
        ...(started ? [] : [await conversation.session.start(options.actor ? 'subagent' : 'startup')]),
        options.actor ? await conversation.session.status() : await answerPrompt(options, command),
      ];
      for (const answer of answers) await conversation.begin(message, answer);
      const notes = [...new Set(answers.flatMap((answer) => answer.notes))].join('\n');
      const text = parts.findLast(({ type }) => type === 'text');
      if (text && notes) text.text = `${text.text}\n\n<statewright>\n${notes}\n</statewright>`;
    },

    async 'chat.params'({ sessionID, agent, model }, { options }) {
      const conversation = conversations.get(sessionID);
      const level = conversation?.tuning.thinking;
      // Titles and summaries come through here too, under agents of their own.
      if (!level || agent !== conversation.agent) return;
      const effort = level === 'off' ? 'none' : level;
      Object.assign(options, model.variants?.[effort] ?? { reasoningEffort: effort });
    },

    async 'tool.execute.before'({ tool, sessionID, callID }, { args }) {
      if (isWrapper(tool)) return;
      await reporting;
      const conversation = await conversationOf(sessionID);
      const answer = await conversation.session.call(callID, callOf(tool, args, servers));
      answer.notes.unshift(...(restated.get(sessionID) ?? []));
      restated.delete(sessionID);
      if (answer.verdict !== 'allow') {
        await conversation.follow(answer);
        throw new Error(refusalText(answer));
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
      const conversation = await conversationOf(sessionID);
      const answer = await conversation.session.result(resultOf(callID, result));
      annotate(result, [...before.notes, ...answer.notes]);
      await conversation.follow(answer);
    },

    async event({ event: { type, properties } }) {
      const { sessionID = '', callID = '', state } = properties.part ?? (properties as Part);
      const conversation = conversations.get(sessionID);
      if (!conversation) return;
      if (type === 'session.compacted') {
        reporting = conversation.session.start('compact').then(({ notes }) => restated.set(sessionID, notes));
      } else if (state?.status === 'error' && running.delete(`${sessionID} ${callID}`)) {
        // A tool that throws gets no "after".
        reporting = conversation.session.result({ id: callID, status: 'failed', output: state.error });
      }
    },
  };
}
