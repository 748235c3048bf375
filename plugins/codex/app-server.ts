// Codex's own interface to its settings: it keeps config.toml's layout, and alone knows the hash that trusts a hook.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { IS_WINDOWS } from '../shared/program.ts';
import { PROGRAM_TIMEOUT_MS, requireProgram } from '../setup/programs.ts';

export interface ListedHook {
  key: string;
  command?: string;
  tool?: string;
  enabled: boolean;
  currentHash: string;
  trustStatus: 'managed' | 'untrusted' | 'trusted' | 'modified';
}

export interface AppServer {
  config(): Promise<unknown>;
  hooks(): Promise<ListedHook[]>;
  /** By dotted path. `null` removes an entry. */
  write(values: Record<string, unknown>): Promise<void>;
}

interface RpcReply {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

export async function withAppServer<T>(cwd: string, work: (server: AppServer) => Promise<T>): Promise<T> {
  requireProgram('codex');
  const child = spawn('codex', ['app-server'], { cwd, shell: IS_WINDOWS, timeout: PROGRAM_TIMEOUT_MS });
  let errorOutput = '';
  child.stderr.on('data', (data) => (errorOutput += String(data)));
  child.stdin.on('error', (error) => (errorOutput += error.message));
  const closed = new Promise((resolve) => child.on('close', resolve).on('error', resolve));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let id = 0;

  async function call<Result>(method: string, params: unknown): Promise<Result> {
    child.stdin.write(`${JSON.stringify({ id: ++id, method, params })}\n`);
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const reply = JSON.parse(line.value) as RpcReply;
      if (reply.id !== id) continue;
      if (reply.error) throw new Error(`Codex says: ${reply.error.message}`);
      return reply.result as Result;
    }
    throw new Error(`"codex app-server" stopped: ${errorOutput.trim()}`);
  }

  try {
    await call('initialize', { clientInfo: { name: 'statewright', version: '1' } });
    return await work({
      config: async () => (await call<{ config: unknown }>('config/read', {})).config,
      hooks: async () =>
        (await call<{ data: { hooks: ListedHook[] }[] }>('hooks/list', {})).data.flatMap(
          ({ hooks }) => hooks,
        ),
      write: (values) =>
        call('config/batchWrite', {
          edits: Object.entries(values).map(([keyPath, value]) => ({
            keyPath,
            value,
            mergeStrategy: 'replace',
          })),
        }),
    });
  } finally {
    child.stdin.end();
    await closed;
  }
}
