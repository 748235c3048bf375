export type { HostDescriptor } from './host.ts';
export { HOSTS } from './hosts.ts';
export { installClient, removeClient } from './setup/client-copy.ts';
export type { Installer, SetupFault } from './setup/installer.ts';
export { isOnPath } from './setup/programs.ts';
export { findVersionFault } from './setup/version.ts';
