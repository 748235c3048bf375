import type { HostDescriptor } from '../host.ts';
import type { SetupFault } from './installer.ts';
import { isOnPath, runProgram } from './programs.ts';

/** Why the installed version of a host, or of another program, cannot be relied on, if it cannot. */
export function findVersionFault({ oldest }: Pick<HostDescriptor, 'oldest'>): SetupFault | undefined {
  if (!oldest || !isOnPath(oldest.program)) return undefined;
  const version = /\d+\.\d+\.\d+/.exec(runProgram(oldest.program, '--version'))?.[0];
  if (version && version.localeCompare(oldest.version, 'en', { numeric: true }) >= 0) return undefined;
  return {
    what: version
      ? `Version ${version} is too old: ${oldest.reason}`
      : `"${oldest.program} --version" names no version`,
    remedy: `Update it to ${oldest.version} or newer.`,
  };
}
