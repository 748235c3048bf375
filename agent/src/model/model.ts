import type { Call, RunSnapshot } from '@statewright/engine/internal';

export type JsonSchema = Record<string, unknown>;

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export type ChatMessage =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; calls: Call[] }
  | { role: 'tool'; content: string; tool: string };

/** Which model answers, and how. */
export interface ModelRoute {
  model: string;
  url: string;
  numCtx: number;
  numPredict: number;
  temperature: number;
  thinking?: string;
}

export interface ModelRequest {
  route: ModelRoute;
  messages: ChatMessage[];
  tools: ToolSpec[];
  /** Leave the model no way to reply but a call of one of the tools. */
  constrained: boolean;
  /** The tools for a constrained reply's schema. The schema is not in the prompt, so long lists of paths cost no tokens. */
  strictTools: ToolSpec[];
  /** Where the run stands. It is not sent: only `echo` reads it. */
  state: RunSnapshot;
  signal: AbortSignal;
}

export interface ModelReply {
  text: string;
  calls: Call[];
  /** The reply hit the token limit. */
  truncated: boolean;
  promptTokens: number;
  completionTokens: number;
}

/** Answers requests in place of Ollama. */
export type StandInModel = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

/**
 * `busy` may pass by itself, `broken` may pass with another prompt, `overflow` needs a shorter one,
 * `no_tools` and `no_thinking` need a plainer request, and `fatal` needs a person.
 */
export type ModelFault = 'busy' | 'broken' | 'overflow' | 'no_tools' | 'no_thinking' | 'fatal';

export class ModelError extends Error {
  readonly fault: ModelFault;
  readonly remedy: string;

  constructor(fault: ModelFault, message: string, remedy: string) {
    super(message);
    this.fault = fault;
    this.remedy = remedy;
  }
}
