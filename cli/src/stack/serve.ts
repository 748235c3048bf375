import { setFlagsFromString } from 'node:v8';
import { startGateway, type Gateway, type PocketBaseAddress } from '@statewright/gateway';
import { ensureRunnerKey } from './runner-key.ts';
import { startRunner } from './runner.ts';
import {
  resolveDataFolder,
  readStackSettings,
  readVariable,
  type ListenFlags,
  type StackSettings,
} from './settings.ts';
import { locateExternalStore, startStore } from './store.ts';
import { formatWelcome } from './welcome.ts';

function startListening(pocketbase: PocketBaseAddress, settings: StackSettings): Promise<Gateway> {
  // On a machine with memory to spare, V8 lets garbage grow to several times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=20');
  return startGateway({ ...settings, pocketbase }).catch((cause: NodeJS.ErrnoException) => {
    const { host, port } = settings;
    if (cause.code === 'EADDRINUSE' || cause.code === 'EACCES') {
      const why = cause.code === 'EACCES' ? 'needs more rights' : 'is in use';
      throw new Error(`Port ${port} ${why}. Choose another with STATEWRIGHT_PORT or --port.`, { cause });
    }
    if (cause.syscall === 'listen' || cause.syscall === 'getaddrinfo')
      throw new Error(`STATEWRIGHT_HOST must be an address of this machine, or 0.0.0.0, not "${host}".`, {
        cause,
      });
    throw cause;
  });
}

/** Later signals are ignored: npm passes on the Ctrl-C that the terminal has already sent. */
const waitForStopSignal = (): Promise<unknown> =>
  new Promise((resolve) => ['SIGINT', 'SIGTERM', 'SIGHUP'].forEach((signal) => process.on(signal, resolve)));

export async function runStack(flags: ListenFlags & { dataDir?: string; runner?: boolean }): Promise<void> {
  const settings = readStackSettings(flags);
  const dataDir = resolveDataFolder(flags.dataDir);
  const store = await startStore(dataDir);
  try {
    const gateway = await startListening(store, settings);
    const stop = waitForStopSignal();
    const stopRunner = flags.runner ? await startRunner(gateway, dataDir) : undefined;
    console.log(formatWelcome(gateway, dataDir));
    await stop;
    await stopRunner?.();
    await gateway.close();
  } finally {
    await store.stop();
  }
}

export async function runGatewayOnly(flags: ListenFlags): Promise<void> {
  const settings = readStackSettings(flags);
  const gateway = await startListening(await locateExternalStore(), settings);
  try {
    const stop = waitForStopSignal();
    const runnerKeyFile = readVariable('STATEWRIGHT_RUNNER_KEY_FILE');
    if (runnerKeyFile) await ensureRunnerKey(gateway, runnerKeyFile);
    console.log(formatWelcome(gateway));
    await stop;
  } finally {
    await gateway.close();
  }
}
