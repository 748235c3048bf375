// The part of opencode's plugin interface that we use.
import type { JsonObject } from '@statewright/client';

export interface OpencodeModel {
  providerID: string;
  modelID: string;
}

export interface MessagePart {
  type: string;
  text?: string;
  synthetic?: boolean;
  sessionID?: string;
  callID?: string;
  messageID?: string;
  state?: { status: string; error?: string };
}

export interface OpencodeMessage {
  agent?: string;
  model: OpencodeModel;
}

export interface OpencodeClient {
  session: {
    get(request: { path: { id: string } }): Promise<{ data?: { parentID?: string } }>;
    prompt(request: {
      path: { id: string };
      body: OpencodeMessage & { noReply?: true; parts: MessagePart[] };
    }): Promise<unknown>;
  };
  config: { providers(): Promise<{ data?: { providers: { id: string; models: JsonObject }[] } }> };
  tui: { showToast(request: { body: { message: string; variant: 'info' } }): Promise<unknown> };
}

export interface ToolUse {
  tool: string;
  sessionID: string;
  callID: string;
}

export interface PluginHooks {
  config(config: { mcp?: JsonObject; command?: JsonObject }): Promise<void>;
  event(input: {
    event: {
      type: string;
      properties: {
        part?: MessagePart;
        sessionID?: string;
        info?: { id: string; role?: string; sessionID?: string; error?: unknown };
      };
    };
  }): Promise<void>;
  'command.execute.before'(input: { command: string; sessionID: string; arguments: string }): Promise<void>;
  'chat.message'(
    input: { sessionID: string },
    output: { message: OpencodeMessage; parts: MessagePart[] },
  ): Promise<void>;
  'chat.params'(
    input: { sessionID: string; agent: string; model: { variants?: Record<string, JsonObject> } },
    output: { options: JsonObject },
  ): Promise<void>;
  'tool.execute.before'(input: ToolUse, output: { args: JsonObject }): Promise<void>;
  'tool.execute.after'(input: ToolUse, output: JsonObject): Promise<void>;
  'shell.env'(input: Partial<ToolUse>, output: { env: Record<string, string | undefined> }): Promise<void>;
}
