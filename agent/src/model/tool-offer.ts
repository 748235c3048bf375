// How a request offers its tools: natively or as text, and with or without a schema for the reply.
import type { ChatMessage, JsonSchema, ModelProfile, ModelRequest, ToolSpec } from './model.ts';

export interface ToolOffer {
  messages: ChatMessage[];
  /** For the server's own tool calls. Absent when the messages spell the tools out. */
  tools?: { type: 'function'; function: ToolSpec }[];
  /** The reply must fit this. */
  schema?: JsonSchema;
}

const REPLY_FORM = 'Reply with one JSON object: {"name": TOOL, "arguments": {…}}.';

const toCallSchema = ({ name, parameters }: ToolSpec): JsonSchema => ({
  type: 'object',
  properties: { name: { type: 'string', enum: [name] }, arguments: parameters },
  required: ['name', 'arguments'],
});

function formatToolSignature({ name, description, parameters }: ToolSpec, inFull: boolean): string {
  const shape =
    inFull || name === 'transition' || name.startsWith('mcp__')
      ? JSON.stringify(parameters.properties)
      : `{${Object.keys(parameters.properties ?? {}).join(', ')}}`;
  return `- ${name} ${shape}: ${description}`;
}

/** For a model whose template knows nothing of tools, all of it is spelled out as text. */
function toTextOnlyMessage(message: ChatMessage, signatures: string[]): ChatMessage {
  switch (message.role) {
    case 'system':
      return {
        role: 'system',
        content: [message.content, '', `${REPLY_FORM} Tools:`, ...signatures].join('\n'),
      };
    case 'user':
      return message;
    case 'assistant': {
      const calls = message.calls.map(({ tool, input }) => JSON.stringify({ name: tool, arguments: input }));
      return { ...message, content: calls.join('\n') || message.content, calls: [] };
    }
    case 'tool':
      return { role: 'user', content: `Result of ${message.tool}:\n${message.content}` };
  }
}

/** Where the server would not enforce a schema, the prompt says all that the schema would have. */
export function offerTools(request: ModelRequest, { unsupported }: ModelProfile, asText: boolean): ToolOffer {
  const { constrained, strictTools } = request;
  const enforced = !unsupported.has('schema');
  const tools = constrained && !enforced ? strictTools : request.tools;
  const schema = enforced && (constrained || asText) ? { anyOf: strictTools.map(toCallSchema) } : undefined;
  const messages = [...request.messages];
  if (constrained && !enforced) {
    const names = tools.map(({ name }) => name).join(', ');
    messages.push({ role: 'user', content: `Reply with nothing but one call of: ${names}.` });
  }
  if (!asText)
    return { messages, tools: tools.map((tool) => ({ type: 'function', function: tool })), schema };
  const signatures = tools.map((tool) => formatToolSignature(tool, !enforced));
  return { messages: messages.map((message) => toTextOnlyMessage(message, signatures)), schema };
}
