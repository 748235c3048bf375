import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { realpath, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';

function getLockAddress(folder: string): string {
  const name = `statewright-${createHash('sha256').update(folder).digest('hex').slice(0, 32)}`;
  if (process.platform === 'linux') return `\0${name}`;
  return process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : `/tmp/${name}.sock`;
}

async function isListening(address: string): Promise<boolean> {
  const socket = connect(address);
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

export const isFolderLocked = async (folder: string): Promise<boolean> =>
  isListening(getLockAddress(await realpath(folder)));

/**
 * Reserves a folder for this process and returns the function that frees it. The lock is a listening
 * socket, which the system closes however the process ends, so it cannot go stale as a pid file does.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const address = getLockAddress(await realpath(folder));
  if (address.startsWith('/') && !(await isListening(address))) await rm(address, { force: true });

  const server = createServer((socket) => socket.destroy()).unref();
  try {
    await once(server.listen(address), 'listening');
  } catch (cause) {
    if ((cause as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw cause;
    throw new Error(
      `Statewright is already running on the data in ${folder}. Stop it, or set STATEWRIGHT_DATA_DIR to another folder.`,
      { cause },
    );
  }
  return () => new Promise((resolve) => server.close(() => resolve()));
}
