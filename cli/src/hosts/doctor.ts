import { createClient } from '@statewright/api/client';
import {
  CONFIG_FILE,
  findProject,
  GatewayError,
  loadCredentials,
  errorMessage,
  readConfig,
  realPath,
  type Credentials,
} from '@statewright/client';
import { askGit } from '@statewright/client/git';
import { findVersionFault, isOnPath, type SetupFault } from '@statewright/plugins';
import manifest from '../../package.json' with { type: 'json' };
import { printLines } from '../terminal/output.ts';
import { chooseHosts, HOST_NAMES, type InstallableHost } from './choose.ts';
import { identifyAgentKey, findUpdateCommand } from './identity.ts';

/** What is sound, in words, or what is wrong. */
type Diagnosis = string | SetupFault[];

/** The gateway judges it against a read-only trial workflow. It is never run. */
const PROBE = 'touch statewright-doctor';

const oneFault = (what: string, remedy: string): SetupFault[] => [{ what, remedy }];

async function examineGateway(credentials: Credentials | undefined): Promise<Diagnosis> {
  if (!credentials) return oneFault('No key is stored', 'Run "statewright setup --url URL".');
  try {
    const me = await identifyAgentKey(credentials);
    const { name, workflow, gateway } = me;
    const update = findUpdateCommand(credentials, me);
    if (gateway.version !== manifest.version) {
      const remedy = `Run "${update ?? `npx -y ${credentials.url}/client.tgz setup`}".`;
      return oneFault(`It is version ${gateway.version}, and this client ${manifest.version}`, remedy);
    }
    const pin = workflow ? `, pinned to "${workflow}"` : '';
    const other = update ? `. It has another build of the client: to install that, run "${update}"` : '';
    return `${credentials.url} takes the key "${name}"${pin}${other}`;
  } catch (error) {
    const away = error instanceof GatewayError && error.status !== 401;
    const remedy = away
      ? 'Start it, or run "statewright setup --url URL".'
      : 'Run "statewright setup --key KEY" with a new agent key.';
    return oneFault(errorMessage(error), remedy);
  }
}

const OLDEST_GIT = { version: '2.34.0', reason: 'it is not known to show every change' };
const OLDEST_GIT_IF_SPARSE = { version: '2.36.0', reason: 'it misses changes outside a sparse checkout' };

async function examineGit(root: string): Promise<Diagnosis> {
  if (!isOnPath('git'))
    return oneFault('It is not on your PATH, so no run can see what changed', 'Install git.');
  const sparse = await askGit(['config', '--bool', 'core.sparseCheckout'], { cwd: root, env: process.env });
  const oldest = sparse?.includes('true') ? OLDEST_GIT_IF_SPARSE : OLDEST_GIT;
  const tooOld = findVersionFault({ oldest: { program: 'git', ...oldest } });
  return tooOld ? [tooOld] : 'recent enough to watch the working tree';
}

async function examineProject(root: string, credentials: Credentials | undefined): Promise<Diagnosis> {
  const { default: workflow, bindings, warnings } = readConfig(root, realPath('.'));
  if (warnings) return oneFault(warnings.join(' '), `Mend ${CONFIG_FILE}.`);
  const names = [...(bindings?.keys() ?? [])];
  if (workflow && credentials) {
    const api = createClient({ url: credentials.url, token: credentials.key });
    const missing = await api
      .request('GET /api/workflows/:name', { params: { name: workflow } })
      .then(() => undefined, errorMessage);
    if (missing) return oneFault(missing, `Publish that workflow, or change "default" in ${CONFIG_FILE}.`);
  }
  const reach =
    names.length > 0 && !isOnPath('statewright') ? ' ("statewright check" is not on your PATH)' : '';
  const bound = names.length > 0 ? `binds ${names.join(', ')}${reach}` : 'binds no check';
  return `${root} has ${workflow ? `the default workflow "${workflow}"` : 'no default workflow'} and ${bound}`;
}

async function examineHost(host: InstallableHost, root: string, connected: boolean): Promise<Diagnosis> {
  const again = `Run "statewright setup ${host.name}".`;
  const tooOld = findVersionFault(host);
  if (tooOld) return [tooOld];
  if (!host.isInstalled())
    return oneFault('The hook is not installed, so workflows are only advice there', again);
  const faults = await host.findFaults(root);
  if (faults.length > 0) return faults;
  if (!connected)
    return oneFault('The hook is installed, but has no gateway to ask', 'Mend the gateway first.');
  const began = performance.now();
  const refusal = await host.probe(PROBE, root);
  const took = Math.round(performance.now() - began);
  if (refusal?.includes('touch')) return `the hook refused a write in a read-only trial state, in ${took} ms`;
  return oneFault(`The hook gave no verdict on a trial call${refusal ? `: ${refusal}` : ''}`, again);
}

async function printDiagnosis(
  subject: string,
  remedy: string,
  examine: () => Promise<Diagnosis>,
): Promise<boolean> {
  const diagnosis = await examine().catch((error: unknown) => oneFault(errorMessage(error), remedy));
  if (typeof diagnosis === 'string') {
    printLines([`✓ ${subject}: ${diagnosis}.`]);
    return true;
  }
  for (const found of diagnosis)
    printLines([`✗ ${subject}: ${found.what.replace(/\.?$/, '.')}`, `    ${found.remedy}`]);
  process.exitCode = 1;
  return false;
}

export async function runDoctor(names: string[]): Promise<void> {
  const hosts = await chooseHosts(names, (host) => host.isPresent() || host.isInstalled());
  const { root } = findProject(process.cwd());
  const connected = await printDiagnosis('Gateway', 'Run "statewright setup --url URL".', async () =>
    examineGateway(loadCredentials()),
  );
  await printDiagnosis('Git', 'Install git again.', () => examineGit(root));
  await printDiagnosis('Project', 'Mend that file: no workflow starts here until then.', () =>
    examineProject(root, connected ? loadCredentials() : undefined),
  );
  for (const host of hosts) {
    await printDiagnosis(host.title, `Mend that, then run "statewright setup ${host.name}".`, () =>
      examineHost(host, root, connected),
    );
  }
  if (hosts.length === 0)
    await printDiagnosis('Hosts', '', async () =>
      oneFault('None was found on your PATH', `Install one of ${HOST_NAMES}.`),
    );
}
