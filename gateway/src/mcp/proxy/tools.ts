import { toResultRequest } from '@statewright/api';
import type { CallToolResult, Tool } from '@modelcontextprotocol/server';
import { listsTool, getPosition, listWorkflows, type State } from '@statewright/engine/internal';
import { HttpError, quoteText } from '../../errors.ts';
import { newId } from '../../ids.ts';
import { describeCall } from '../../runs/heavy-work.ts';
import type { Services } from '../../services.ts';
import { findCurrentRun, type ToolCaller } from '../caller.ts';

import { jsonResult } from '../results.ts';
import { TOOL_PREFIX, requireRun } from '../tools/tool.ts';
import { toPendingView } from '../tools/views.ts';
import type { UpstreamReply, UpstreamServer } from './upstream.ts';
import { qualifyToolName } from './upstreams.ts';

/** A proxied call touches no project. */
const NO_PROJECT = { root: '/', cwd: '/', temp: [] };

/** The states whose tools this caller is shown, or undefined for all tools. */
async function findVisibleStates(services: Services, caller: ToolCaller): Promise<State[] | undefined> {
  if (caller.listing === 'state') {
    const current = await findCurrentRun(services, caller);
    if (!current) return [];
    const { run } = current.record;
    const mayCall = run.status === 'active' && !run.draft && !run.forced;
    return mayCall ? [getPosition(current.workflow, run, current.actor).state] : [];
  }
  if (caller.key.workflow === undefined) return undefined;
  const { catalog } = services;
  const pin = (await catalog.find(caller.key.workflow))?.published?.pin;
  return pin
    ? listWorkflows(await catalog.getCompiled(pin)).flatMap(({ states }) => [...states.values()])
    : [];
}

function toToolResult(reply: UpstreamReply, server: string): CallToolResult {
  if (reply.kind === 'result') return reply.result;
  if (reply.kind === 'failed')
    throw new HttpError(502, 'upstream_error', `The call to ${quoteText(server)} failed: ${reply.why}`);
  throw new HttpError(
    504,
    'outcome_unknown',
    `The call was sent to ${quoteText(server)}, but ${reply.why}: outcome unknown. Do not repeat it before you or a person have checked whether it took effect.`,
  );
}

/** Judges the call, stores the verdict, and only then forwards it. */
async function forwardCall(
  services: Services,
  caller: ToolCaller,
  server: UpstreamServer,
  tool: string,
  input: Record<string, unknown>,
) {
  const { runs, links, log } = services;
  const { record, actor } = await requireRun(services, caller);
  const id = newId();
  const call = { tool: qualifyToolName(server.name, tool), input };
  const request = await describeCall(services, { record }, { id, call, facts: NO_PROJECT, actor });
  const stepped = await runs.apply(
    record.id,
    { ...request, action: { ...request.action, proxied: true } },
    { call },
  );
  const { outcome } = stepped;
  if (outcome.verdict === 'pending') {
    const next = `The call was not made. Call ${TOOL_PREFIX}await_approval; once it is approved, send this call again with the same arguments.`;
    return { ...jsonResult({ ...toPendingView(links, stepped), next }), isError: true };
  }
  if (outcome.verdict !== 'allow')
    throw new HttpError(
      409,
      'rule' in outcome ? outcome.rule : 'proxy',
      'reason' in outcome ? outcome.reason : 'The call was refused.',
    );

  const reply = await server.call(tool, input);
  // When the outcome is unknown, no result is stored. The call then still counts toward the state's limits.
  if (reply.kind !== 'unknown') {
    const output = reply.kind === 'result' ? JSON.stringify(reply.result.content) : reply.why;
    const status = reply.kind === 'result' && !reply.result.isError ? 'done' : 'failed';
    // The call has happened, so the agent must hear of it even if the store is down by now.
    await runs
      .apply(record.id, toResultRequest({ id, status, output, actor }), { output })
      .catch((error: unknown) => log.warn(error, "A proxied call's result could not be stored"));
  }
  return toToolResult(reply, server.name);
}

export async function listProxiedTools(services: Services, caller: ToolCaller): Promise<Tool[]> {
  const tools = services.upstreams.listTools();
  const states = tools.length > 0 ? await findVisibleStates(services, caller) : undefined;
  return tools
    .filter(
      ({ server, tool }) =>
        states?.some((state) => listsTool(state, qualifyToolName(server, tool.name))) ?? true,
    )
    .map(({ server, tool: { execution, ...tool } }) => ({ ...tool, name: `${server}__${tool.name}` }));
}

/** Returns undefined when no upstream server has this tool. `args` must not include the `_session` stamp. */
export async function callProxiedTool(
  services: Services,
  caller: ToolCaller,
  name: string,
  args: Record<string, unknown>,
): Promise<CallToolResult | undefined> {
  const [, serverName = '', tool = ''] = /^(.+?)__(.+)$/s.exec(name) ?? [];
  const server = services.upstreams.find(serverName);
  if (!server) return undefined;
  // Checked before the verdict, so that a call to a server that is down does not use up an approval or a limit.
  if (!(await server.ensureConnected()))
    throw new HttpError(
      502,
      'upstream_down',
      `${quoteText(serverName)} is down, so the tool was not called. Try again later, or tell an admin.`,
    );
  return server.tools.some((listed) => listed.name === tool)
    ? forwardCall(services, caller, server, tool, args)
    : undefined;
}
