import type { ChatMessage, ModelProfile, ModelRequest, ThinkingLevel } from '../model.ts';
import { offerTools } from '../tool-offer.ts';

/** The nearest value of `think` that the model takes. */
function toThinkOption(
  level: ThinkingLevel | undefined,
  { unsupported }: ModelProfile,
): boolean | string | undefined {
  if (level === undefined || unsupported.has('thinking')) return undefined;
  if (level === 'off') return unsupported.has('thinking_off') ? 'low' : false;
  if (level === 'on' || unsupported.has('thinking_level')) return true;
  return level === 'max' && unsupported.has('thinking_max') ? 'high' : level;
}

function toOllamaMessage(message: ChatMessage): object {
  if (message.role === 'tool') return { role: 'tool', tool_name: message.tool, content: message.content };
  if (message.role !== 'assistant') return message;
  const { calls, ...rest } = message;
  const tool_calls = calls.map(({ tool, input }) => ({ function: { name: tool, arguments: input } }));
  return { ...rest, ...(calls.length > 0 && { tool_calls }) };
}

export function buildChatBody(request: ModelRequest, profile: ModelProfile): object {
  const { route } = request;
  const { messages, tools, schema } = offerTools(request, profile, profile.unsupported.has('tools'));
  return {
    model: route.model,
    messages: messages.map(toOllamaMessage),
    tools,
    format: schema,
    think: toThinkOption(route.thinking, profile),
    options: { num_ctx: route.numCtx, num_predict: route.numPredict, temperature: route.temperature },
    stream: true,
    // Without these Ollama drops the oldest messages, the task among them, and says nothing.
    truncate: false,
    shift: false,
  };
}
