import { HOSTS, type Installer } from '@statewright/plugins';

const OTHER_NAMES = new Map([
  ['claude', 'claude-code'],
  ['omx', 'codex'],
  ['oh-my-codex', 'codex'],
]);

export const HOST_NAMES = HOSTS.map(({ name }) => name).join(', ');

/** The hosts that were named, or else those that `byDefault` picks. */
export function chooseHosts(names: string[], byDefault: (host: Installer) => boolean): Installer[] {
  if (names.length === 0) return HOSTS.filter(byDefault);
  const named = names.map((typed) => {
    const name = OTHER_NAMES.get(typed.toLowerCase()) ?? typed.toLowerCase();
    const host = HOSTS.find((known) => known.name === name);
    if (!host) throw new Error(`"${typed}" is not a host. Choose from ${HOST_NAMES}.`);
    return host;
  });
  return [...new Set(named)];
}
