import { isObject, parseJson } from '@statewright/client';
import type { Call } from '@statewright/engine/internal';
import { z } from 'zod';
import type { ModelReply } from '../model.ts';

const optionalText = z.string().nullish();
const callPartSchema = z.object({
  index: z.number().nullish(),
  id: optionalText,
  function: z.object({ name: optionalText, arguments: z.unknown().optional() }).nullish(),
});
const deltaSchema = z.object({
  content: optionalText,
  reasoning: optionalText,
  reasoning_content: optionalText,
  tool_calls: z.array(callPartSchema).nullish(),
});
const chunkSchema = z.object({
  choices: z.array(z.object({ delta: deltaSchema.nullish(), finish_reason: optionalText })).nullish(),
  usage: z.object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish(),
});

interface StreamedCall {
  index?: number | null;
  id?: string | null;
  name: string;
  json: string;
}

function addCallPart(calls: StreamedCall[], part: z.infer<typeof callPartSchema>): void {
  const { index, id } = part;
  const { name, arguments: given } = part.function ?? {};
  let call = calls.findLast((earlier) => earlier.index === (index ?? earlier.index));
  // Some servers give all calls one index, or none. A name with a new id starts another call.
  if (!call || (name && call.name && id && id !== call.id))
    calls.push((call = { index, id, name: '', json: '' }));
  call.name ||= name ?? '';
  call.json += isObject(given) ? JSON.stringify(given) : String(given ?? '');
}

/** Undefined if the arguments are no object. Some models encode them twice. */
function parseStreamedCall({ name, json }: StreamedCall, truncated: boolean): Call | undefined {
  const parsed = json.trim() === '' && !truncated ? {} : parseJson(json);
  const input = typeof parsed === 'string' ? parseJson(parsed) : parsed;
  return name && isObject(input) ? { tool: name.replace(/^functions\./, ''), input } : undefined;
}

/** Gathers a streamed reply. Undefined if the stream ended before the reply did. */
export async function readReply(stream: AsyncIterable<unknown>): Promise<ModelReply | undefined> {
  const streamed: StreamedCall[] = [];
  const cost = { promptTokens: 0, completionTokens: 0 };
  let [text, thinking, finishReason] = ['', '', ''];
  for await (const data of stream) {
    const { choices, usage } = chunkSchema.parse(data);
    const { delta, finish_reason } = choices?.[0] ?? {};
    text += delta?.content ?? '';
    // The field's name depends on the server and its version, and some send both.
    thinking += delta?.reasoning_content || delta?.reasoning || '';
    for (const part of delta?.tool_calls ?? []) addCallPart(streamed, part);
    finishReason ||= finish_reason ?? '';
    cost.promptTokens = usage?.prompt_tokens ?? cost.promptTokens;
    cost.completionTokens = usage?.completion_tokens ?? cost.completionTokens;
  }
  // vLLM gives these two when its engine drops a request.
  if (['', 'abort', 'error'].includes(finishReason)) return undefined;
  const truncated = finishReason === 'length';
  const parsed = streamed.map((call) => parseStreamedCall(call, truncated));
  // Small models repeat a call until the limit cuts one off. The calls before that one are whole.
  if (truncated && parsed.length > 1 && !parsed.at(-1)) parsed.pop();
  const calls = parsed.filter((call) => call !== undefined);
  if (calls.length === parsed.length)
    return { text, thinking: thinking || undefined, calls, truncated, ...cost };
  const shown = streamed.map(({ name, json }) => `${name} ${json}`).join('\n');
  return { text: shown, calls: [], malformed: true, truncated, ...cost };
}
