// Tools are hidden here and not with `activeTools`, so that a call of a hidden one gets the state's own refusal.
import type { LanguageModelMiddleware } from 'ai';
import { randomUUID } from 'node:crypto';
import type { GovernedTools, Session } from '../types.ts';
import { SEND_BACK_TOOL } from './ai-tools.ts';

type Middleware = Required<LanguageModelMiddleware>;
type Message = Awaited<ReturnType<Middleware['transformParams']>>['prompt'][number];
type Generated = Awaited<ReturnType<Middleware['wrapGenerate']>>;
type Streamed = Awaited<ReturnType<Middleware['wrapStream']>>['stream'];
type StreamPart = Streamed extends ReadableStream<infer Part> ? Part : never;

/** Shows a send-back as what it is: a message to the model, which called no tool. */
function restoreSendBack(message: Message): Message[] {
  if (message.role === 'assistant') {
    const content = message.content.filter(
      (part) => part.type !== 'tool-call' || part.toolName !== SEND_BACK_TOOL,
    );
    return content.length > 0 ? [{ ...message, content }] : [];
  }
  const [part] = message.role === 'tool' ? message.content : [];
  if (part?.type !== 'tool-result' || part.toolName !== SEND_BACK_TOOL || part.output.type !== 'text')
    return [message];
  return [{ role: 'user', content: [{ type: 'text', text: part.output.value }] }];
}

/** Providers take system messages only at the start. */
function addBriefing(prompt: Message[], briefing: string): Message[] {
  const first = prompt.findIndex(({ role }) => role !== 'system');
  return prompt.toSpliced(first, 0, { role: 'system', content: briefing });
}

export function createMiddleware(
  session: Session,
  governed: GovernedTools,
  names: string[],
): LanguageModelMiddleware {
  /** The call that keeps the loop going, if this response would end the turn too early. */
  async function checkEnding(
    parts: (Generated['content'][number] | StreamPart)[],
    finish: Generated['finishReason'],
    signal?: AbortSignal,
  ) {
    if (finish.unified !== 'stop' || parts.some(({ type }) => type === 'tool-call')) return undefined;
    const texts = parts.map((part) =>
      part.type === 'text' ? part.text : part.type === 'text-delta' ? part.delta : '',
    );
    const reason = await session.endTurn(texts.join(''), { signal });
    if (reason === undefined) return undefined;
    const input = JSON.stringify({ reason });
    return { type: 'tool-call', toolCallId: randomUUID(), toolName: SEND_BACK_TOOL, input } as const;
  }

  return {
    async transformParams({ params }) {
      const stray = params.tools?.find(({ name }) => !names.includes(name));
      if (stray)
        throw new Error(
          `The tool "${stray.name}" was not given to govern, so nothing would check its calls.`,
        );
      if (params.prompt.at(-1)?.role === 'user') await session.beginTurn({ signal: params.abortSignal });
      const offered = (await governed.list()).map(({ name }) => name);
      return {
        ...params,
        tools: params.tools?.filter(({ name }) => offered.includes(name)),
        prompt: addBriefing(params.prompt.flatMap(restoreSendBack), session.briefing),
      };
    },

    async wrapGenerate({ doGenerate, params }) {
      const result = await doGenerate();
      const sendBack = await checkEnding(result.content, result.finishReason, params.abortSignal);
      if (!sendBack) return result;
      const finishReason = { ...result.finishReason, unified: 'tool-calls' } as const;
      return { ...result, content: [...result.content, sendBack], finishReason };
    },

    async wrapStream({ doStream, params }) {
      const result = await doStream();
      const seen: StreamPart[] = [];
      const checker = new TransformStream<StreamPart, StreamPart>({
        async transform(part, stream) {
          seen.push(part);
          const sendBack =
            part.type === 'finish' && (await checkEnding(seen, part.finishReason, params.abortSignal));
          if (!sendBack) return stream.enqueue(part);
          stream.enqueue(sendBack);
          stream.enqueue({ ...part, finishReason: { ...part.finishReason, unified: 'tool-calls' } });
        },
      });
      return { ...result, stream: result.stream.pipeThrough(checker) };
    },
  };
}
