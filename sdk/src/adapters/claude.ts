// The adapter for the Claude Agent SDK.
import * as claude from '@anthropic-ai/claude-agent-sdk';
import { z } from 'zod';
import { callTransition, TRANSITION_TOOL } from '../tools/transition.ts';
import type { Session } from '../types.ts';
import { createHooks, SERVER, WAIT_SECONDS } from './claude-hooks.ts';

function createServer(session: Session): claude.McpServerConfig {
  const { name, description, inputSchema } = TRANSITION_TOOL;
  const { shape } = z.fromJSONSchema(inputSchema as z.core.JSONSchema.JSONSchema) as z.ZodObject;
  const transition = claude.tool(name, description, shape, async (input, extra) => {
    const { status, text } = await callTransition(session, input, {
      signal: (extra as { signal?: AbortSignal }).signal,
    });
    return { content: [{ type: 'text', text }], isError: status !== 'done' };
  });
  return claude.createSdkMcpServer({
    name: SERVER,
    tools: [transition],
    alwaysLoad: true,
    timeout: WAIT_SECONDS * 1000,
  });
}

/**
 * The Claude Agent SDK's `query` under a session's workflow. It works in the session's folder. The workflow only
 * narrows what `options` permit, and the hooks and servers among them are kept. Claude Code fixes its list of tools
 * when it starts, so a tool that the state forbids is still offered, and refused when it is called.
 */
export function query(
  session: Session,
  { prompt, options = {} }: Parameters<typeof claude.query>[0],
): claude.Query {
  if (options.cwd !== undefined)
    throw new Error(
      'Give "cwd" to openSession instead, so that the session watches the folder that Claude works in.',
    );
  return claude.query({
    prompt,
    options: {
      ...options,
      cwd: session.cwd,
      hooks: createHooks(session, options),
      mcpServers: { ...options.mcpServers, [SERVER]: createServer(session) },
    },
  });
}
