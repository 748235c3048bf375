import { HOSTS, type HostDescriptor, type Installer } from '@statewright/plugins';

export type InstallableHost = HostDescriptor & Installer;

export const HOST_NAMES = HOSTS.map(({ name }) => name).join(', ');

export const loadHosts = (): Promise<InstallableHost[]> =>
  Promise.all(HOSTS.map(async (host) => ({ ...host, ...(await host.loadInstaller()).installer })));

/** The hosts that were named, or else those that `byDefault` picks. */
export async function chooseHosts(
  names: string[],
  byDefault: (host: InstallableHost) => boolean,
): Promise<InstallableHost[]> {
  const hosts = await loadHosts();
  if (names.length === 0) return hosts.filter(byDefault);
  const named = names.map((typed) => {
    const host = hosts.find(({ name, otherNames = [] }) =>
      [name, ...otherNames].includes(typed.toLowerCase()),
    );
    if (!host) throw new Error(`"${typed}" is not a host. Choose from ${HOST_NAMES}.`);
    return host;
  });
  return [...new Set(named)];
}
