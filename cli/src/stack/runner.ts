import type { Gateway } from '@statewright/gateway';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureRunnerKey } from './runner-key.ts';

/** Starts `sw-agent serve` with a runner key and none of the gateway's settings. The result stops it. */
export async function startRunner(gateway: Gateway, dataDir: string): Promise<() => Promise<void>> {
  const key = await ensureRunnerKey(gateway, join(dataDir, 'runner-key'));
  const others = Object.entries(process.env).filter(
    ([name]) => !/^(STATEWRIGHT_(?!SANDBOX)|POCKETBASE_)/.test(name),
  );
  const program = fileURLToPath(new URL('sw-agent.js', import.meta.url));
  const runner = spawn(process.execPath, [program, 'serve', '--quiet'], {
    env: {
      ...Object.fromEntries(others),
      STATEWRIGHT_GATEWAY_URL: gateway.url,
      STATEWRIGHT_API_KEY: key,
      // So that it keeps that folder out of its commands' reach, wherever it is.
      STATEWRIGHT_DATA_DIR: dataDir,
    },
    // Ctrl-C reaches it only through us, and the channel closes if we die.
    detached: true,
    stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
  });
  // Before Linux 6.12, a run's command could send this signal, which opens Node's debugger.
  process.on('SIGUSR1', () => {});
  const exited = once(runner, 'exit').then(([status]) => {
    if (status !== 0)
      console.error('The runner has ended. Runs from the editor wait until another one starts.');
  });
  return () => {
    if (runner.connected) runner.disconnect();
    return exited;
  };
}
