import {
  credentialsFile,
  DEFAULT_GATEWAY_URL,
  deleteCredentials,
  parseGatewayUrl,
  errorMessage,
  createContext,
  shortHash,
  saveCredentials,
  readStoredCredentials,
  type Credentials,
} from '@statewright/client';
import { installClient, removeClient } from '@statewright/plugins';
import { fileURLToPath } from 'node:url';
import { printLines } from '../terminal/output.ts';
import { askLine, isInteractive } from '../terminal/prompt.ts';
import { chooseHosts, HOST_NAMES, loadHosts, type InstallableHost } from './choose.ts';
import { identifyAgentKey, findUpdateCommand } from './identity.ts';

interface SetupOptions {
  url?: string;
  key?: string;
  remove?: boolean;
}

/** The folder that this program was built into. */
const BUILD_FOLDER = fileURLToPath(new URL('.', import.meta.url));

function readCredentialsIfValid(): Credentials | undefined {
  try {
    return readStoredCredentials();
  } catch {
    // Setting up again is the remedy for a damaged file.
    return undefined;
  }
}

async function chooseCredentials(options: SetupOptions): Promise<Credentials> {
  const stored = readCredentialsIfValid();
  const url = parseGatewayUrl(
    options.url || process.env.STATEWRIGHT_GATEWAY_URL || stored?.url || DEFAULT_GATEWAY_URL,
  );
  // A stored key goes only to the gateway that it was stored for.
  const key = options.key || process.env.STATEWRIGHT_API_KEY || (stored?.url === url && stored.key);
  if (key) return { url, key: key.trim() };
  if (!isInteractive())
    throw new Error(`No key was given. Make an agent key at ${url}, and pass it with --key.`);
  return { url, key: (await askLine(`Agent key for ${url}: `, { hidden: true })).trim() };
}

/** One host's failure does not keep the others from their turn. */
async function forEachHost(
  hosts: InstallableHost[],
  done: string,
  work: (host: InstallableHost) => Promise<string[]>,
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

async function removeFromHosts(names: string[]): Promise<void> {
  const hosts = (await chooseHosts(names, () => true)).filter((host) => host.isInstalled());
  if (hosts.length === 0) printLines(['No host had to be changed.']);
  await forEachHost(hosts, 'no longer uses Statewright', (host) => host.remove().then(() => []));
  if ((await loadHosts()).some((host) => host.isInstalled())) return;
  removeClient();
  deleteCredentials();
  printLines(['The client and its stored key are removed.']);
}

export async function runSetup(names: string[], options: SetupOptions): Promise<void> {
  if (options.remove) return removeFromHosts(names);
  const hosts = await chooseHosts(names, (host) => host.isPresent());
  const credentials = await chooseCredentials(options);
  const me = await identifyAgentKey(credentials);
  const { name, workflow } = me;
  const notes = installClient(BUILD_FOLDER);
  const update = findUpdateCommand(credentials, me);
  if (update) notes.push(`The gateway has another build of the client. To install that, run "${update}".`);
  saveCredentials(credentials);
  createContext().sessions.setPinned(shortHash(credentials.key), workflow != null);
  printLines([`✓ The key "${name}" works at ${credentials.url}, and is stored in ${credentialsFile()}.`]);
  if (hosts.length === 0)
    notes.push(`No agent host was found on your PATH. Install one of ${HOST_NAMES}, and run this again.`);
  await forEachHost(hosts, 'is set up', (host) => host.install());
  const next = workflow
    ? `Each session runs under "${workflow}".`
    : 'Then ask it to "start the bugfix workflow".';
  if (hosts.length > 0 && !process.exitCode)
    notes.push(`Restart your agent. ${next} "statewright doctor" tries the hooks.`);
  printLines(['', ...notes]);
}
