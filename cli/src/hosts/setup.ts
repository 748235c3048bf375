import { createClient } from '@statewright/api/client';
import {
  credentialsFile,
  DEFAULT_GATEWAY_URL,
  forwardMcpRequest,
  parseGatewayUrl,
  errorMessage,
  createContext,
  saveCredentials,
  readStoredCredentials,
  type Credentials,
} from '@statewright/client';
import { findVersionFault, installClient, removeClient } from '@statewright/plugins';
import { fileURLToPath } from 'node:url';
import { printLines } from '../terminal/output.ts';
import { askLine, isInteractive } from '../terminal/prompt.ts';
import { chooseHosts, HOST_NAMES, loadHosts, type InstallableHost } from './choose.ts';
import { identifyAgentKey, findUpdateCommand } from './identity.ts';

interface SetupOptions {
  url?: string;
  key?: string;
  code?: string;
  remove?: boolean;
  commandHooks?: boolean;
}

/** The folder that this program was built into. */
const BUILD_FOLDER = fileURLToPath(new URL('.', import.meta.url));

/** npx only warns of `engines`, and the hooks would run on this Node. */
function requireSupportedNode(): void {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) return;
  throw new Error(`Statewright needs Node 20.19, or 22.12 and newer. This is ${process.versions.node}.`);
}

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
  if (options.code) {
    const body = { code: options.code.trim() };
    return { url, ...(await createClient({ url }).request('POST /api/setup-codes/redeem', { body })) };
  }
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
  printLines(['The client and its stored key are removed.']);
}

export async function runSetup(names: string[], options: SetupOptions): Promise<void> {
  if (options.remove) return removeFromHosts(names);
  requireSupportedNode();
  const hosts = await chooseHosts(names, (host) => host.isPresent());
  const credentials = await chooseCredentials(options);
  const me = await identifyAgentKey(credentials);
  const { name, workflow } = me;
  const notes = installClient(BUILD_FOLDER);
  const update = findUpdateCommand(credentials, me);
  if (update) notes.push(`The gateway has another build of the client. To install that, run "${update}".`);
  saveCredentials(credentials);
  const context = createContext({
    env: { ...process.env, STATEWRIGHT_GATEWAY_URL: credentials.url, STATEWRIGHT_API_KEY: credentials.key },
  });
  context.sessions.setPinned(context.transport.keyHash(), workflow != null);
  // Saves the list of tools, for a host that starts while the gateway is away.
  await forwardMcpRequest({ jsonrpc: '2.0', id: 1, method: 'tools/list' }, context);
  printLines([`✓ The key "${name}" works at ${credentials.url}, and is stored in ${credentialsFile()}.`]);
  if (hosts.length === 0)
    notes.push(`No agent host was found on your PATH. Install one of ${HOST_NAMES}, and run this again.`);
  await forEachHost(hosts, 'is set up', async (host) => {
    const fault = findVersionFault(host);
    if (fault) throw new Error(`${fault.what}. ${fault.remedy}`);
    return host.install(options);
  });
  const next = workflow
    ? `Each session runs under "${workflow}".`
    : 'Then ask it to "start the bugfix workflow".';
  if (hosts.length > 0 && !process.exitCode)
    notes.push(`Restart your agent. ${next} "statewright doctor" tries the hooks.`);
  printLines(['', ...notes]);
}
