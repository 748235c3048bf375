// The part of Pi's extension interface that we use.
import type { JsonObject } from '@statewright/client';
import type { ModelName } from '../shared/in-process.ts';

export interface ToolCallBlock {
  type: 'toolCall';
  id: string;
  name: string;
  arguments: JsonObject;
}

export type ContentBlock = ToolCallBlock | { type: 'text'; text: string } | { type: 'thinking' | 'image' };

export interface PiMessage {
  role: string;
  content: ContentBlock[];
  stopReason?: string;
  toolCallId?: string;
}

export interface ToolEvent {
  toolName: string;
  toolCallId: string;
  input: JsonObject;
}

export interface ResultEvent extends ToolEvent {
  content: ContentBlock[];
  structuredContent?: unknown;
  details?: unknown;
  isError: boolean;
}

export interface PiContext {
  cwd: string;
  model: ModelName | undefined;
  modelRegistry: { getAvailable(): ModelName[] };
  sessionManager: { getSessionId(): string };
  ui: { notify(text: string, kind: 'info'): void; setStatus(key: string, text: string | undefined): void };
}

export interface PiEvents {
  session_start: { reason: string };
  session_compact: object;
  input: { source: string; text: string };
  agent_before_settle: { entries: object[]; continue: boolean; outcome: string };
  before_agent_start: object;
  message_end: { message: PiMessage };
  tool_call: ToolEvent;
  tool_result: ResultEvent;
}

export interface Pi {
  on<Name extends keyof PiEvents>(
    name: Name,
    handler: (event: PiEvents[Name], context: PiContext) => unknown,
  ): void;
  registerMcpServer(name: string, config: JsonObject): void;
  registerCommand(
    name: string,
    command: { description: string; handler(words: string, context: PiContext): Promise<void> },
  ): void;
  sendMessage(message: { customType: string; content: string; display: boolean }): void;
  sendUserMessage(text: string): void;
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
  setModel(model: ModelName): Promise<boolean>;
  getThinkingLevel(): string;
  setThinkingLevel(level: string): void;
}
