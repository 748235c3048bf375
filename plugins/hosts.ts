import type { HostDescriptor } from './host.ts';
import * as registry from './registry.ts';

export const HOSTS: readonly HostDescriptor[] = Object.values(registry).sort((a, b) =>
  a.name < b.name ? -1 : 1,
);
