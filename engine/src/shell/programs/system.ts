import { defineSubcommands, defineTable } from './table.ts';

export const SYSTEM = defineTable({
  [`whoami id groups uname arch nproc uptime free vmstat iostat lscpu lsblk lsof lsb_release sw_vers pgrep pidof
    pstree top netstat who w tty locale getconf getent tput logname users last hostid uuidgen vm_stat mdfind mdls system_profiler lspci lsusb lsmem`]:
    'read',
  ss: { does: 'read', options: { '-K --kill -D --diag': 'outside' } },
  ps: {
    does: 'read',
    valued: '-o -O -p -u -U -C -g -G -t --sort --format --pid --ppid',
    options: { '-E': 'dumps environment' },
    inspect(analyzer, { operands }) {
      if (operands.some((word) => /^[a-zA-Z]+$/.test(word) && word.includes('e')))
        analyzer.markEnvironmentDump();
    },
  },
  'date gdate': {
    does: 'read',
    valued: '-d --date -r --reference -f --file -v',
    attached: '-I',
    options: { '-s --set': 'outside' },
    inspect(analyzer, args) {
      if (!args.has('-j') && args.operands.some((word) => /^\d/.test(word))) analyzer.addEffect('outside');
    },
  },
  hostname: { operands: 'run', options: { '-F --file': 'outside' } },
  sysctl: {
    inspect: (analyzer, { words }) =>
      analyzer.addEffect(words.some((word) => /=|^-[wp]|^--(?:load|system)/.test(word)) ? 'outside' : 'read'),
  },
  journalctl: {
    does: 'read',
    options: { '--vacuum-size --vacuum-time --vacuum-files --rotate --flush': 'destroy' },
  },
  crontab: { does: 'outside', unless: { '-l': 'read' } },
  'systemctl launchctl': defineSubcommands(
    {
      'status is-active is-enabled list-units list-unit-files cat list': 'read',
      'show-environment show': { inspect: (analyzer) => analyzer.markEnvironmentDump() },
    },
    { otherwise: 'outside' },
  ),
  'kill pkill killall fuser': 'run',
  'shutdown reboot halt poweroff mkfs fdisk parted wipefs diskutil': 'destroy',
  'useradd userdel usermod passwd iptables umount service defaults': 'outside',
  mount: { inspect: (analyzer, { words }) => analyzer.addEffect(words.length > 0 ? 'outside' : 'read') },
  'apt apt-get apt-cache dnf yum apk brew port snap': defineSubcommands(
    {
      'list show info policy depends': 'read',
      'search outdated doctor': 'run',
      services: defineSubcommands({ 'list info': 'read' }, { otherwise: 'edit' }),
    },
    { otherwise: 'edit' },
  ),
  'dpkg rpm pacman': { does: 'edit', unless: { '-l -L -s -q -Q --list --status': 'read' } },
  openssl: {
    does: 'run',
    wholeNames: true,
    valued: '-out -keyout',
    options: { '-out -keyout': 'writes value' },
  },
  pandoc: { does: 'run', valued: '-o --output', options: { '-o --output': 'writes value' } },
});
