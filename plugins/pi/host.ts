// The part of Pi's extension interface that we use.
import type { JsonObject } from '@statewright/client';
import type { ModelName } from '../shared/in-process.ts';

export interface ToolCallBlock {
  type: 'toolCall';
  id: string;
  name: string;
  arguments: JsonObject;
}

export type Block = ToolCallBlock | { type: 'text'; text: string } | { type: 'thinking' | 'image' };

export interface Message {
  role: string;
  content: Block[];
  stopReason?: string;
  toolCallId?: string;
}

export interface ToolEvent {
  toolName: string;
  toolCallId: string;
  input: JsonObject;
}

export interface ResultEvent extends ToolEvent {
  content: Block[];
  structuredContent?: unknown;
  isError: boolean;
}

export interface Context {
  cwd: string;
  model: ModelName | undefined;
  modelRegistry: { getAvailable(): ModelName[] };
  sessionManager: { getSessionId(): string };
  ui: { notify(text: string, kind: 'info'): void; setStatus(key: string, text: string | undefined): void };
}

export interface Events {
  session_start: { reason: string };
  session_compact: object;
  input: { source: string };
  before_agent_start: object;
  message_end: { message: Message };
  tool_call: ToolEvent;
  tool_result: ResultEvent;
}

export interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: Context) => unknown,
  ): void;
  registerMcpServer(name: string, config: JsonObject): void;
  registerCommand(
    name: string,
    command: { description: string; handler(words: string, context: Context): Promise<void> },
  ): void;
  sendMessage(message: { customType: string; content: string; display: boolean }): void;
  sendUserMessage(text: string): void;
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
  setModel(model: ModelName): Promise<boolean>;
  getThinkingLevel(): string;
  setThinkingLevel(level: string): void;
}
