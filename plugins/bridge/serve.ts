// The MCP server that hosts start: JSON-RPC lines on stdin and stdout.
import {
  addToolPrefix,
  createContext,
  forwardMcpRequest,
  readText,
  stateFolder,
  TOOL_PREFIX,
  toResultReply,
  watchLatestSession,
  type JsonObject,
} from '@statewright/client';
import { join } from 'node:path';
import type { HookHost } from '../answer-hook.ts';
import { asObject, decodeObject } from '../shared/payload.ts';
import { HOOK_TOOL } from '../shared/program.ts';
import { HookServer } from './hook-server.ts';
import { openJournal, takeAbandonedLines } from './journal.ts';

export interface BridgeOptions {
  /** For hosts that put our prefix before each tool's name themselves. */
  bare: boolean;
  /** The host whose hooks it serves. Its launcher then starts it again after a crash. */
  host?: HookHost;
}

const NOT_JSON = { id: null, error: { code: -32700, message: 'Not a JSON object.' } };

const INTERRUPTED = {
  isError: true,
  content: [
    {
      type: 'text',
      text: "Statewright's bridge restarted during this call, which may have taken effect. Check that before you repeat it.",
    },
  ],
};

async function forwardBare(request: JsonObject): Promise<JsonObject> {
  const params = asObject(request.params);
  if (request.method === 'tools/call') params.name = addToolPrefix(String(params.name));
  const reply = await forwardMcpRequest(request, createContext());
  for (const tool of (asObject(reply.result).tools ?? []) as { name: string }[])
    if (!tool.name.includes('__')) tool.name = tool.name.slice(TOOL_PREFIX.length);
  return reply;
}

export async function serveBridge({ bare, host }: BridgeOptions): Promise<void> {
  const hooks = host && new HookServer(host);
  const folder = join(stateFolder(), 'bridges');
  const journalName = `${host?.name}.${process.ppid}`;
  const journal = host && openJournal(folder, journalName);
  const unanswered = new Map<string, Promise<void>>();
  let partialLine = '';
  let stopWatching = (): void => {};

  async function answer(request: JsonObject, isRepeat: boolean): Promise<JsonObject> {
    const params = asObject(request.params);
    if (request.method === 'tools/call' && hooks && params.name === HOOK_TOOL)
      return toResultReply(params, await hooks.answer(params));
    // A hook counts once by its call's id, but a transition or a proxied tool could be taken twice.
    if (request.method === 'tools/call' && isRepeat) return toResultReply(params, INTERRUPTED);
    // The call may ask for an approval. Where the hooks come here, they name the session to watch.
    if (request.method === 'tools/call' && !hooks) {
      stopWatching();
      stopWatching = watchLatestSession(createContext());
    }
    return bare ? forwardBare(request) : forwardMcpRequest(request, createContext());
  }

  async function serveLine(line: string, isRepeat: boolean): Promise<void> {
    const request = decodeObject(line);
    const { id, method } = request;
    // The gateway keeps no MCP session, so a notification has nothing to act on.
    if (method && id === undefined) return;
    const reply = method ? { ...(await answer(request, isRepeat)), id } : NOT_JSON;
    await new Promise((written) =>
      process.stdout.write(`${JSON.stringify({ ...reply, jsonrpc: '2.0' })}\n`, written),
    );
  }

  function receive(text: string, isRepeat = false): void {
    const lines = text.split('\n');
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? '';
    for (const line of lines.filter((one) => one.trim())) {
      const served = serveLine(line, isRepeat).then(() => {
        unanswered.delete(line);
        journal?.replace([...unanswered.keys(), partialLine].join('\n'));
      });
      unanswered.set(line, served);
    }
  }

  if (host) {
    // Nobody waits for these any more, but the gateway must still hear how the calls ended.
    for (const { params } of takeAbandonedLines(folder, host.name).map(decodeObject))
      if (String(asObject(asObject(params).arguments).hook_event_name).startsWith('Post'))
        await hooks?.answer(asObject(params));
    receive(readText(join(folder, journalName)) ?? '', true);
  }
  process.stdin.setEncoding('utf8').on('data', (text: string) => {
    journal?.append(text);
    receive(text);
  });
  await new Promise((ended) => {
    process.stdin.on('close', ended).on('end', ended);
    process.stdout.on('error', ended);
  });
  receive('\n');
  await Promise.all(unanswered.values());
  journal?.remove();
}
