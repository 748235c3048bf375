// The adapter for the Vercel AI SDK, versions 6 and 7.
import { wrapLanguageModel, type LanguageModel, type ToolSet } from 'ai';
import { createMiddleware } from './ai-middleware.ts';
import { governTools } from './ai-tools.ts';
import type { JudgedAs, Session } from '../types.ts';

export interface AgentParts<Tools extends ToolSet> {
  model: Exclude<LanguageModel, string>;
  tools: Tools;
}

export interface GovernOptions<Tools extends ToolSet> extends AgentParts<Tools> {
  /** For each tool whose name or fields the workflow language does not know: what it counts as. */
  judgeAs?: { [Name in keyof Tools]?: JudgedAs };
}

/**
 * Gives the model and the tools to pass to `generateText`, `streamText` or an agent. The model is offered only the
 * current state's tools, is briefed on that state, and is sent back if it stops too early. A refusal is a tool error.
 */
export function govern<Tools extends ToolSet>(
  session: Session,
  { model, tools, judgeAs = {} }: GovernOptions<Tools>,
): AgentParts<Tools> {
  if (typeof model === 'string') throw new Error(`govern needs a model object, such as gateway("${model}").`);
  const { toolSet, governed } = governTools(session, tools, judgeAs);
  const middleware = createMiddleware(session, governed, Object.keys(toolSet));
  return { model: wrapLanguageModel({ model, middleware }), tools: toolSet as ToolSet as Tools };
}
