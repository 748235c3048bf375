import { realPath } from '@statewright/client';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { listSearchPath, type Launcher } from './policy.ts';

const DEVICES = ['/dev/null', '/dev/zero', '/dev/full', '/dev/random', '/dev/urandom'];

function findProgram(name: string): string {
  const program = listSearchPath(process.env.PATH)
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
  if (!program) throw new Error(`${name} is not on the PATH.`);
  return program;
}

/** The program gets a file system, a process list and a network of its own. */
const bubblewrap: Launcher = ({ readable, writable, network }) => [
  findProgram('bwrap'),
  ...['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'],
  ...(network ? ['--share-net'] : []),
  // Root could change the kernel's settings through a /proc that it may write.
  ...['--proc', '/proc', '--remount-ro', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
  ...readable.flatMap((path) => ['--ro-bind-try', path, path]),
  ...writable.flatMap((path) => ['--bind', path, path]),
  '--',
];

/** The rest of /proc shows other processes' command lines. */
const KERNEL_FACTS = [
  ...['cpuinfo', 'meminfo', 'stat', 'loadavg', 'uptime', 'filesystems'].map((name) => `/proc/${name}`),
  '/sys/devices/system/cpu',
];

const landlock: Launcher = ({ readable, writable, network }) => [
  findProgram('perl'),
  fileURLToPath(new URL('landlock.pl', import.meta.url)),
  ...(network ? ['--network'] : []),
  ...[...readable, ...KERNEL_FACTS].flatMap((path) => ['--read', path]),
  ...[...writable, ...DEVICES].flatMap((path) => ['--write', path]),
  '--',
];

const SEATBELT_BASE = `(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata ipc-posix-sem)
(deny process-info*)
(allow process-info* signal (target same-sandbox))
(allow sysctl-read
  (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.argmax" "kern.boottime" "kern.hostname" "kern.maxfilesperproc" "kern.ngroups"
    "kern.secure_kernel" "kern.usrstack64" "kern.version" "sysctl.proc_cputype" "vm.loadavg"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/"))
(allow file-read* file-write-data file-ioctl (subpath "/dev/fd") ${DEVICES.map((path) => `(literal "${path}")`).join(' ')})`;

const SEATBELT_NETWORK = `(allow network-outbound (remote ip) (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip))
(allow system-socket)
(allow mach-lookup (global-name "com.apple.trustd.agent" "com.apple.SystemConfiguration.DNSConfiguration"))`;

/** Paths go in as parameters, so that none is read as a rule. Seatbelt matches a path after following its links. */
const seatbelt: Launcher = ({ readable, writable, network }) => {
  const paths = [...readable, ...writable];
  const rules = paths.map(
    (_, index) =>
      `(allow file-read* file-map-executable${index < readable.length ? '' : ' file-write*'} (subpath (param "PATH_${index}")))`,
  );
  return [
    '/usr/bin/sandbox-exec',
    ...['-p', [SEATBELT_BASE, ...rules, ...(network ? [SEATBELT_NETWORK] : [])].join('\n')],
    ...paths.flatMap((path, index) => ['-D', `PATH_${index}=${realPath(path)}`]),
    '--',
  ];
};

export const LAUNCHERS = { bubblewrap, landlock, seatbelt };

export type SandboxKind = keyof typeof LAUNCHERS;
