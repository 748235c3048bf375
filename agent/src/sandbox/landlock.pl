# Runs a program under Landlock, with no privileges and no namespaces, so that it also works in a plain container.
# It is in Perl because Node cannot make these system calls, and Perl is part of every Debian and Ubuntu.
#
# Usage: landlock.pl [--network] [--read PATH | --write PATH]... -- PROGRAM [ARGUMENT]...
use strict;
use warnings;
use POSIX ();

# Landlock's and io_uring's calls have the same number on every processor.
my %COMMON_CALLS = (io_uring_setup => 425, create_ruleset => 444, add_rule => 445, restrict_self => 446);
my %PROCESSORS = (
  x86_64 => {
    audit_id => 0xC000003E,
    calls => { socket => 41, truncate => 76, capset => 126, prctl => 157, add_key => 248, request_key => 249, keyctl => 250 },
  },
  aarch64 => {
    audit_id => 0xC00000B7,
    calls => { socket => 198, truncate => 45, capset => 91, prctl => 167, add_key => 217, request_key => 218, keyctl => 219 },
  },
);
my $machine = (POSIX::uname())[4];
my $processor = $PROCESSORS{$machine} or die "The processor $machine is not supported.\n";
my %calls = (%COMMON_CALLS, %{ $processor->{calls} });

use constant {
  # Rights on files, from linux/landlock.h.
  EXECUTE => 1 << 0, WRITE_FILE => 1 << 1, READ_FILE => 1 << 2, READ_DIR => 1 << 3,
  MAKE_CHAR => 1 << 6, MAKE_BLOCK => 1 << 11, FIRST_VERSION_RIGHTS => (1 << 13) - 1,
  REFER => 1 << 13, TRUNCATE => 1 << 14, IOCTL_DEV => 1 << 15, RESOLVE_UNIX => 1 << 16,
  SCOPE_SOCKETS_AND_SIGNALS => 3, RULE_PATH_BENEATH => 1, O_PATH => 0x200000,
  PR_SET_SECCOMP => 22, PR_SET_CHILD_SUBREAPER => 36, PR_SET_NO_NEW_PRIVS => 38,
  SECCOMP_MODE_FILTER => 2, CAPABILITY_VERSION => 0x20080522,
  AF_UNIX => 1, AF_INET => 2, AF_INET6 => 10, AF_NETLINK => 16,
};

sub call {
  my ($name, @arguments) = @_;
  my $result = syscall($calls{$name}, @arguments, (0) x (5 - @arguments));
  $result >= 0 or die "The system call $name failed: $!.\n";
  return $result;
}

my $abi = syscall($calls{create_ruleset}, 0, 0, 1);
$abi >= 2 or die "This kernel has no Landlock, or one from before Linux 5.19.\n";

my ($network, @rules);
while ((my $option = shift @ARGV) ne '--') {
  if ($option eq '--network') { $network = 1 }
  else { push @rules, [ $option eq '--write', shift @ARGV ] }
}

sub restrict_files {
  my $handled = FIRST_VERSION_RIGHTS | REFER;
  $handled |= TRUNCATE if $abi >= 3;
  $handled |= IOCTL_DEV if $abi >= 5;
  $handled |= RESOLVE_UNIX if $abi >= 9;
  my $attributes = pack 'QQQ', $handled, 0, $abi >= 6 ? SCOPE_SOCKETS_AND_SIGNALS : 0;
  my $ruleset = call('create_ruleset', $attributes, length $attributes);
  for (@rules) {
    my ($writable, $path) = @$_;
    my $descriptor = POSIX::open($path, O_PATH) // next;
    my $rights = $writable ? $handled & ~(MAKE_CHAR | MAKE_BLOCK) : EXECUTE | READ_FILE | READ_DIR;
    $rights &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL_DEV unless -d $path;
    call('add_rule', $ruleset, RULE_PATH_BENEATH, pack('Ql', $rights, $descriptor));
    POSIX::close($descriptor);
  }
  call('restrict_self', $ruleset);
}

# Refuses, with seccomp, what this version of Landlock lets through. A local socket can be a way out, as Docker's is.
sub restrict_calls {
  my @refused = (qw(io_uring_setup add_key request_key keyctl), $abi < 3 ? 'truncate' : ());
  my @families = ($abi >= 9 ? AF_UNIX : (), $network ? (AF_INET, AF_INET6, AF_NETLINK) : ());

  my $instruction = sub { pack 'SCCL', @_ };
  my $load = sub { $instruction->(0x20, 0, 0, shift) };
  my $if_equal = sub { $instruction->(0x15, 0, 1, shift) };
  my $unless_equal = sub { $instruction->(0x15, 1, 0, shift) };
  my $if_at_least = sub { $instruction->(0x35, 0, 1, shift) };
  my $allow = $instruction->(0x06, 0, 0, 0x7FFF0000);
  my $refuse = $instruction->(0x06, 0, 0, 0x00050000 | POSIX::EACCES);
  my ($call_number, $call_processor, $first_argument) = (0, 4, 16);

  my @filter = (
    # 32-bit and x32 programs number their calls differently.
    $load->($call_processor), $unless_equal->($processor->{audit_id}), $refuse,
    $load->($call_number), $if_at_least->(0x40000000), $refuse,
    (map { $if_equal->($calls{$_}), $refuse } @refused),
    $unless_equal->($calls{socket}), $allow,
    $load->($first_argument), (map { $if_equal->($_), $allow } @families),
    $refuse,
  );
  my $code = join '', @filter;
  call('prctl', PR_SET_SECCOMP, SECCOMP_MODE_FILTER, pack('S x![P] P', scalar @filter, $code));
}

sub list_children {
  return grep {
    my $stat;
    open($stat, '<', "/proc/$_/stat") && (join '', <$stat>) =~ /.*\) \S (\d+)/s && $1 == $$;
  } map { m{(\d+)$} } glob '/proc/[0-9]*';
}

# This process stays outside and adopts orphans, so that not even a daemon outlives the program.
call('prctl', PR_SET_CHILD_SUBREAPER, 1);
my $program;
$SIG{TERM} = sub { $program ? kill('KILL', $program) : POSIX::_exit(143) };
$program = fork // die "No process could be started: $!.\n";
if ($program == 0) {
  POSIX::setsid();
  call('prctl', PR_SET_NO_NEW_PRIVS, 1);
  call('capset', pack('Ll', CAPABILITY_VERSION, 0), pack('L6', (0) x 6));
  restrict_files();
  restrict_calls();
  exec { $ARGV[0] } @ARGV or die "$ARGV[0] could not be started: $!.\n";
}

1 until wait == $program;
my $status = $? & 127 ? 128 + ($? & 127) : $? >> 8;
$SIG{TERM} = 'IGNORE';
do { kill 'KILL', list_children() } until wait == -1;
exit $status;
