import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { describe, listsTool, getPosition, listWorkflows, type State } from '@statewright/engine/internal';
import { Problem, quoted } from '../../errors.ts';
import { newId } from '../../ids.ts';
import { resultRequest } from '../../runs/inputs.ts';
import type { Services } from '../../services.ts';
import { currentRun, type Caller } from '../caller.ts';
import type { ToolSource } from '../endpoint.ts';
import { jsonResult } from '../results.ts';
import { PREFIX, requireRun } from '../tools/tool.ts';
import { pendingView } from '../tools/views.ts';
import type { Reply, UpstreamServer } from './upstream.ts';
import { workflowName, type Upstreams } from './upstreams.ts';

/** A proxied call touches no project. */
const NOWHERE = { root: '/', cwd: '/', temp: [] };

/** The states whose tools this caller is shown, or undefined for all tools. */
async function statesInView(services: Services, caller: Caller): Promise<State[] | undefined> {
  if (caller.listing === 'state') {
    const current = await currentRun(services, caller);
    if (!current) return [];
    const { run } = current.record;
    const mayCall = run.status === 'active' && !run.draft && !run.forced;
    return mayCall ? [getPosition(current.workflow, run, current.actor).state] : [];
  }
  if (caller.key.workflow === undefined) return undefined;
  const { catalog } = services;
  const pin = (await catalog.find(caller.key.workflow))?.published?.pin;
  return pin ? listWorkflows(await catalog.compiled(pin)).flatMap(({ states }) => [...states.values()]) : [];
}

function resultOf(reply: Reply, server: string): CallToolResult {
  if (reply.kind === 'result') return reply.result;
  if (reply.kind === 'failed')
    throw new Problem(502, 'upstream_error', `The call to ${quoted(server)} failed: ${reply.why}`);
  throw new Problem(
    504,
    'outcome_unknown',
    `The call was sent to ${quoted(server)}, but ${reply.why}: outcome unknown. Do not repeat it before you or a person have checked whether it took effect.`,
  );
}

/** Judges the call, stores the verdict, and only then forwards it. */
async function forward(
  services: Services,
  caller: Caller,
  server: UpstreamServer,
  tool: string,
  input: Record<string, unknown>,
) {
  const { runs, links, log } = services;
  const { record, actor } = await requireRun(services, caller);
  const id = newId();
  const call = { tool: workflowName(server.name, tool), input };
  const action = { ...describe(call, NOWHERE), proxied: true as const };
  const stepped = await runs.apply(record.id, { type: 'action', actor, call: id, action }, { call });
  const { outcome } = stepped;
  if (outcome.verdict === 'pending') {
    const next = `The call was not made. Call ${PREFIX}await_approval; once it is approved, send this call again with the same arguments.`;
    return { ...jsonResult({ ...pendingView(links, stepped), next }), isError: true };
  }
  if (outcome.verdict !== 'allow')
    throw new Problem(
      409,
      'rule' in outcome ? outcome.rule : 'proxy',
      'reason' in outcome ? outcome.reason : 'The call was refused.',
    );

  const reply = await server.call(tool, input);
  // With no result the call stays charged, since it may have happened.
  if (reply.kind !== 'unknown') {
    const output = reply.kind === 'result' ? JSON.stringify(reply.result.content) : reply.why;
    const status = reply.kind === 'result' && !reply.result.isError ? 'done' : 'failed';
    // The call has happened, so the agent must hear of it even if the store is down by now.
    await runs
      .apply(record.id, resultRequest({ id, status, output, actor }), { output })
      .catch((error: unknown) => log.warn(error, "A proxied call's result could not be stored"));
  }
  return resultOf(reply, server.name);
}

export const proxiedTools = (services: Services, upstreams: Upstreams): ToolSource => ({
  async list(caller) {
    const tools = await upstreams.tools();
    const states = tools.length > 0 ? await statesInView(services, caller) : undefined;
    return tools
      .filter(
        ({ server, tool }) =>
          states?.some((state) => listsTool(state, workflowName(server, tool.name))) ?? true,
      )
      .map(({ server, tool: { execution, ...tool } }) => ({ ...tool, name: `${server}__${tool.name}` }));
  },

  async call(caller, name, args) {
    const [, serverName = '', tool = ''] = /^(.+?)__(.+)$/s.exec(name) ?? [];
    const server = upstreams.find(serverName);
    if (!server) return undefined;
    // Before the verdict, so that a server that is down uses up no approval and no limit.
    if (!(await server.ready()))
      throw new Problem(
        502,
        'upstream_down',
        `${quoted(serverName)} is down, so the tool was not called. Try again later, or tell an admin.`,
      );
    return server.tools.some((listed) => listed.name === tool)
      ? forward(services, caller, server, tool, args)
      : undefined;
  },
});
