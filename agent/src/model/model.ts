import type { Call, RunSnapshot } from '@statewright/engine/internal';

export type JsonSchema = Record<string, unknown>;

export interface ToolSpec {
  name: string;
  description: string;
  parameters: JsonSchema;
}

export type ChatMessage =
  | { role: 'system' | 'user'; content: string }
  | { role: 'assistant'; content: string; thinking?: string; calls: Call[] }
  | { role: 'tool'; content: string; tool: string };

/** Ollama's own API, or the OpenAI chat API as vLLM, llama.cpp and LM Studio serve it. */
export type ServerKind = 'ollama' | 'openai';

export interface ModelServer {
  kind: ServerKind;
  url: string;
  /** `user:password` for basic authentication. It is sent in place of the key. */
  login?: string;
  key?: string;
}

export type ThinkingLevel = 'off' | 'on' | 'low' | 'medium' | 'high' | 'max';

/** Which model answers, and how. */
export interface ModelRoute {
  model: string;
  server: ModelServer;
  numCtx: number;
  numPredict: number;
  temperature: number;
  thinking?: ThinkingLevel;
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
  thinking?: string;
  calls: Call[];
  /** A call's arguments were no JSON object. `text` then shows the calls, and none may be made. */
  malformed?: boolean;
  /** The reply hit the token limit. */
  truncated: boolean;
  promptTokens: number;
  completionTokens: number;
}

/** Answers requests in place of a server. */
export type StandInModel = (request: ModelRequest) => ModelReply | Promise<ModelReply>;

/** The parts of a request that some model or server does not take. */
export type ModelFeature =
  | 'tools'
  | 'schema'
  | 'tool_choice'
  | 'thinking'
  | 'thinking_level'
  | 'thinking_max'
  | 'thinking_off'
  | 'thinking_history'
  | 'temperature'
  | 'max_tokens'
  | 'usage';

/** What is known of a model on its server. */
export interface ModelProfile {
  /** Requests leave these out. More are added as the server refuses them. */
  unsupported: Set<ModelFeature>;
  /** The context size, where the server fixes it. */
  contextTokens?: number;
}

/** What differs between the kinds of server. Each function throws a `ModelError` when the server fails. */
export interface ModelApi {
  /** The names of its models, with the best default first. */
  listModels(server: ModelServer): Promise<string[]>;
  inspectModel(route: ModelRoute, signal: AbortSignal): Promise<ModelProfile>;
  sendChat(request: ModelRequest, profile: ModelProfile): Promise<ModelReply>;
}

/** `busy` may pass by itself, `broken` may pass with another prompt, `overflow` needs a shorter one, and `fatal` needs a person. */
export type ModelFault = 'busy' | 'broken' | 'overflow' | 'fatal';

export class ModelError extends Error {
  readonly fault: ModelFault;
  readonly remedy: string;

  constructor(fault: ModelFault, message: string, remedy: string) {
    super(message);
    this.fault = fault;
    this.remedy = remedy;
  }
}

/** The server refused a part of the request, and may take the request without it. */
export class UnsupportedFeatureError extends ModelError {
  readonly feature: ModelFeature;

  constructor(feature: ModelFeature, message: string, remedy: string) {
    super('fatal', message, remedy);
    this.feature = feature;
  }
}
