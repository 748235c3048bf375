import type { Call } from '@statewright/engine/internal';
import type { ChatMessage, ModelRequest, ModelRoute, ToolSpec } from './model.ts';

/** What a model supports. Each starts as true, and becomes false when Ollama refuses a request for it. */
export interface ModelCapabilities {
  tools: boolean;
  thinking: boolean;
}

/** gpt-oss takes only a level, and other models only a boolean. */
function toThinkOption({ model, thinking }: ModelRoute): boolean | string | undefined {
  if (thinking === undefined) return undefined;
  const off = /^(off|none|false)$/i.test(thinking);
  if (!model.includes('gpt-oss')) return !off;
  return off || /^(minimal|low)$/i.test(thinking) ? 'low' : /^medium$/i.test(thinking) ? 'medium' : 'high';
}

const toCallSchema = ({ name, parameters }: ToolSpec): object => ({
  type: 'object',
  properties: { name: { type: 'string', enum: [name] }, arguments: parameters },
  required: ['name', 'arguments'],
});

function formatToolSignature({ name, description, parameters }: ToolSpec): string {
  const simple = name !== 'transition' && !name.startsWith('mcp__');
  const shape = simple
    ? `{${Object.keys(parameters.properties ?? {}).join(', ')}}`
    : JSON.stringify(parameters.properties);
  return `- ${name} ${shape}: ${description}`;
}

const toFunctionCall = ({ tool, input }: Call): object => ({ name: tool, arguments: input });

function toNativeMessage(message: ChatMessage): object {
  if (message.role === 'tool') return { role: 'tool', tool_name: message.tool, content: message.content };
  if (message.role !== 'assistant') return message;
  const calls = message.calls.map((call) => ({ function: toFunctionCall(call) }));
  return { role: 'assistant', content: message.content, ...(calls.length > 0 && { tool_calls: calls }) };
}

/** For a model whose template knows nothing of tools, all of it is spelled out as text. */
function toTextOnlyMessage(message: ChatMessage, tools: ToolSpec[]): object {
  switch (message.role) {
    case 'system': {
      const how = 'Reply with one JSON object: {"name": TOOL, "arguments": {…}}. Tools:';
      return {
        role: 'system',
        content: [message.content, '', how, ...tools.map(formatToolSignature)].join('\n'),
      };
    }
    case 'user':
      return message;
    case 'assistant': {
      const calls = message.calls.map((call) => JSON.stringify(toFunctionCall(call)));
      return { role: 'assistant', content: calls.join('\n') || message.content };
    }
    case 'tool':
      return { role: 'user', content: `Result of ${message.tool}:\n${message.content}` };
  }
}

export function buildChatBody(
  { route, messages, tools, constrained, strictTools }: ModelRequest,
  capabilities: ModelCapabilities,
): object {
  return {
    model: route.model,
    messages: messages.map((message) =>
      capabilities.tools ? toNativeMessage(message) : toTextOnlyMessage(message, tools),
    ),
    tools: capabilities.tools ? tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
    format: constrained || !capabilities.tools ? { anyOf: strictTools.map(toCallSchema) } : undefined,
    think: capabilities.thinking ? toThinkOption(route) : undefined,
    options: { num_ctx: route.numCtx, num_predict: route.numPredict, temperature: route.temperature },
    stream: true,
    // Without these Ollama drops the oldest messages, the task among them, and says nothing.
    truncate: false,
    shift: false,
  };
}
