// What a confined program may reach, whichever means of the system enforces it.
import { ifPresent, realPath } from '@statewright/client';
import { isInside } from '@statewright/engine/targets';
import { existsSync, readdirSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';

export interface SandboxPolicy {
  /** Files and folders that may be read and executed. */
  readable: string[];
  writable: string[];
  network: boolean;
}

/** The words that go before a program's, so that it runs under the policy. */
export type Launcher = (policy: SandboxPolicy) => string[];

const SYSTEM_FOLDERS = [
  ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/var/cache/fontconfig', '/var/lib/texmf'],
  ...['/nix/store', '/home/linuxbrew/.linuxbrew', '/opt/homebrew'],
  ...['/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot/Cryptexes', '/Library/Apple'],
  ...['/Library/Developer', '/Library/Frameworks', '/Library/Java', '/Applications/Xcode.app'],
  ...['/private/var/db/dyld', '/private/var/db/timezone', '/private/var/select'],
];

/** Only what programs need of /etc, since services keep their passwords there. */
const SYSTEM_SETTINGS =
  /^(alternatives|ld[.-].*|passwd|group|nsswitch\.conf|hosts|host\.conf|resolv\.conf|gai\.conf|services|protocols|localtime|timezone|locale\..*|os-release|mime\.types|magic|fonts|papersize|terminfo|texmf|ca-certificates|crypto-policies|java.*|perl|python.*|ImageMagick.*)$/;
const CERTIFICATES = ['ssl/certs', 'ssl/cert.pem', 'ssl/openssl.cnf', 'pki/ca-trust', 'pki/tls/certs'];

const BESIDE_PROGRAMS = ['lib', 'lib64', 'libexec', 'share', 'include', 'pyvenv.cfg'];

const listEntries = (folder: string): string[] => ifPresent(() => readdirSync(folder)) ?? [];

/** A `bin` folder, with the folders beside it that hold its programs' libraries. */
const listInstallation = (bin: string, beside = BESIDE_PROGRAMS): string[] => [
  bin,
  ...beside.map((name) => join(dirname(bin), name)),
];

/** The path, or else all that it holds apart from the private folders. Links are left out, since they may lead to one. */
function leaveOut(path: string, privateFolders: string[]): string[] {
  const real = realPath(path);
  if (privateFolders.includes(real)) return [];
  if (!privateFolders.some((folder) => isInside([real], folder))) return [path];
  return listEntries(real)
    .map((name) => join(real, name))
    .filter((entry) => realPath(entry) === entry)
    .flatMap((entry) => leaveOut(entry, privateFolders));
}

export const listSearchPath = (path = ''): string[] => path.split(delimiter).filter(isAbsolute);

/**
 * What it takes to run programs: the system's, those on the PATH outside the private folders, and this Node.
 * `granted` paths may lie inside a private folder. A private folder inside any of them stays out of reach.
 */
export function listReadablePaths(
  searchPath: string[],
  granted: string[],
  privateFolders: string[],
): string[] {
  const installations = searchPath
    .filter((folder) => /^s?bin$/.test(basename(folder)))
    .flatMap((folder) => listInstallation(folder))
    .filter((path) => existsSync(path) && !isInside(privateFolders, realPath(path)));
  const settings = [...listEntries('/etc').filter((name) => SYSTEM_SETTINGS.test(name)), ...CERTIFICATES];
  const paths = [
    ...SYSTEM_FOLDERS,
    ...settings.map((name) => join('/etc', name)),
    ...installations,
    process.execPath,
    ...(basename(dirname(process.execPath)) === 'bin'
      ? listInstallation(dirname(process.execPath), ['lib'])
      : []),
    ...granted,
  ]
    .filter((path) => existsSync(path))
    .flatMap((path) => leaveOut(path, privateFolders));
  const unique = [...new Set(paths)];
  return unique.filter((path) => !unique.some((other) => other !== path && isInside([other], path)));
}
