import type { OpenAI } from 'openai';
import type { ChatMessage, ModelProfile, ModelRequest, ThinkingLevel } from '../model.ts';
import { offerTools } from '../tool-offer.ts';

export type ChatBody = OpenAI.ChatCompletionCreateParamsStreaming;

/** Many chat templates insist that roles alternate, and Mistral's takes no user message after a tool's. */
function mergeUserMessages(messages: ChatMessage[]): ChatMessage[] {
  const merged: ChatMessage[] = [];
  for (const message of messages) {
    const last = merged.at(-1);
    if (message.role === 'user' && (last?.role === 'user' || last?.role === 'tool'))
      last.content += `\n\n${message.content}`;
    else merged.push({ ...message });
  }
  return merged;
}

/** A conversation moves between servers, so the ids are ours. Mistral's templates take only nine letters or digits. */
const formatCallId = (number: number): string => `call${String(number).padStart(5, '0')}`;

function toOpenaiMessages(messages: ChatMessage[], { unsupported }: ModelProfile): ChatBody['messages'] {
  let [calls, results] = [0, 0];
  return mergeUserMessages(messages).map((message) => {
    const { content } = message;
    if (message.role === 'tool') return { role: 'tool', tool_call_id: formatCallId(++results), content };
    if (message.role !== 'assistant') return message;
    const thinking = unsupported.has('thinking_history') ? undefined : message.thinking;
    const toolCalls = message.calls.map(({ tool, input }) => ({
      id: formatCallId(++calls),
      type: 'function' as const,
      function: { name: tool, arguments: JSON.stringify(input) },
    }));
    return {
      role: 'assistant',
      content,
      tool_calls: toolCalls.length > 0 ? toolCalls : undefined,
      // llama.cpp reads the first, and vLLM the second.
      reasoning_content: thinking,
      reasoning: thinking,
    };
  });
}

/** `reasoning_effort` is the standard field. Models such as Qwen3 have only a switch in their chat template. */
function toThinkingFields(level: ThinkingLevel | undefined, { unsupported }: ModelProfile): object {
  if (level === undefined) return {};
  const effort = { off: 'none', on: undefined, low: 'low', medium: 'medium', high: 'high', max: 'high' }[
    level
  ];
  const templateArguments = {
    enable_thinking: level !== 'off',
    reasoning_effort: level === 'off' ? 'low' : effort,
  };
  return {
    reasoning_effort: unsupported.has('thinking_level') ? undefined : effort,
    chat_template_kwargs: unsupported.has('thinking') ? undefined : templateArguments,
  };
}

export function buildChatBody(request: ModelRequest, profile: ModelProfile): ChatBody {
  const { route, constrained } = request;
  const { unsupported } = profile;
  // Servers disagree on what tools and a schema mean together, so a request has only one of them.
  const asText = unsupported.has('tools') || (constrained && !unsupported.has('schema'));
  const { messages, tools, schema } = offerTools(request, profile, asText);
  return {
    model: route.model,
    messages: toOpenaiMessages(messages, profile),
    tools,
    tool_choice: tools && constrained && !unsupported.has('tool_choice') ? 'required' : undefined,
    response_format: schema && { type: 'json_schema', json_schema: { name: 'tool_call', schema } },
    temperature: unsupported.has('temperature') ? undefined : route.temperature,
    [unsupported.has('max_tokens') ? 'max_completion_tokens' : 'max_tokens']: route.numPredict,
    ...toThinkingFields(route.thinking, profile),
    stream: true,
    stream_options: unsupported.has('usage') ? undefined : { include_usage: true },
  };
}
