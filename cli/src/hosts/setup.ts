import {
  credentialsFile,
  DEFAULT_GATEWAY_URL,
  deleteCredentials,
  parseGatewayUrl,
  errorMessage,
  rememberPin,
  saveCredentials,
  readStoredCredentials,
  type Credentials,
} from '@statewright/client';
import { HOSTS, installClient, removeClient, type Installer } from '@statewright/plugins';
import { fileURLToPath } from 'node:url';
import { printLines } from '../terminal/output.ts';
import { ask, atTerminal } from '../terminal/prompt.ts';
import { chooseHosts, HOST_NAMES } from './choose.ts';
import { identify, updateCommand } from './identity.ts';

interface SetupOptions {
  url?: string;
  key?: string;
  remove?: boolean;
}

/** The folder that this program was built into. */
const BUILT = fileURLToPath(new URL('.', import.meta.url));

function storedIfSound(): Credentials | undefined {
  try {
    return readStoredCredentials();
  } catch {
    // Setting up again is the remedy for a damaged file.
    return undefined;
  }
}

async function credentialsFor(options: SetupOptions): Promise<Credentials> {
  const stored = storedIfSound();
  const url = parseGatewayUrl(
    options.url || process.env.STATEWRIGHT_GATEWAY_URL || stored?.url || DEFAULT_GATEWAY_URL,
  );
  // A stored key goes only to the gateway that it was stored for.
  const key = options.key || process.env.STATEWRIGHT_API_KEY || (stored?.url === url && stored.key);
  if (key) return { url, key: key.trim() };
  if (!atTerminal())
    throw new Error(`No key was given. Make an agent key at ${url}, and pass it with --key.`);
  return { url, key: (await ask(`Agent key for ${url}: `, { hidden: true })).trim() };
}

/** One host's failure does not keep the others from their turn. */
async function forEach(
  hosts: Installer[],
  done: string,
  work: (host: Installer) => Promise<string[]>,
): Promise<void> {
  for (const host of hosts) {
    try {
      printLines([`✓ ${host.title} ${done}.`, ...(await work(host)).map((note) => `    ${note}`)]);
    } catch (error) {
      console.error(`✗ ${host.title}: ${errorMessage(error)}`);
      process.exitCode = 1;
    }
  }
}

async function remove(names: string[]): Promise<void> {
  const hosts = chooseHosts(names, () => true).filter((host) => host.installed());
  if (hosts.length === 0) printLines(['No host had to be changed.']);
  await forEach(hosts, 'no longer uses Statewright', (host) => host.remove().then(() => []));
  if (HOSTS.some((host) => host.installed())) return;
  removeClient();
  deleteCredentials();
  printLines(['The client and its stored key are removed.']);
}

export async function setup(names: string[], options: SetupOptions): Promise<void> {
  if (options.remove) return remove(names);
  const hosts = chooseHosts(names, (host) => host.found());
  const credentials = await credentialsFor(options);
  const me = await identify(credentials);
  const { name, workflow } = me;
  const notes = installClient(BUILT);
  const update = updateCommand(credentials, me);
  if (update) notes.push(`The gateway has another build of the client. To install that, run "${update}".`);
  saveCredentials(credentials);
  rememberPin(credentials.key, workflow != null);
  printLines([`✓ The key "${name}" works at ${credentials.url}, and is stored in ${credentialsFile()}.`]);
  if (hosts.length === 0)
    notes.push(`No agent host was found on your PATH. Install one of ${HOST_NAMES}, and run this again.`);
  await forEach(hosts, 'is set up', (host) => host.install());
  const next = workflow
    ? `Each session runs under "${workflow}".`
    : 'Then ask it to "start the bugfix workflow".';
  if (hosts.length > 0 && !process.exitCode)
    notes.push(`Restart your agent. ${next} "statewright doctor" tries the hooks.`);
  printLines(['', ...notes]);
}
