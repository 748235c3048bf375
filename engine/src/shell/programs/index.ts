import type { ProgramTable } from '../model.ts';
import { AGENTS } from './agents.ts';
import { ARCHIVES } from './archives.ts';
import { AWK } from './awk.ts';
import { BUILTINS } from './builtins.ts';
import { COMPILED } from './compiled.ts';
import { ENVIRONMENTS } from './environments.ts';
import { FILES } from './files.ts';
import { FIND } from './find.ts';
import { GIT } from './git.ts';
import { INTERPRETERS } from './interpreters.ts';
import { JAVASCRIPT } from './javascript.ts';
import { NETWORK } from './network.ts';
import { PYTHON } from './python.ts';
import { READERS } from './readers.ts';
import { SED } from './sed.ts';
import { SERVICES } from './services.ts';
import { SYSTEM } from './system.ts';
import { WRAPPERS } from './wrappers.ts';

export const TABLES: readonly ProgramTable[] = [
  AGENTS,
  ARCHIVES,
  AWK,
  BUILTINS,
  COMPILED,
  ENVIRONMENTS,
  FILES,
  FIND,
  GIT,
  INTERPRETERS,
  JAVASCRIPT,
  NETWORK,
  PYTHON,
  READERS,
  SED,
  SERVICES,
  SYSTEM,
  WRAPPERS,
];

export const PROGRAMS: ProgramTable = new Map(TABLES.flatMap((programs) => [...programs]));
const VERSIONED =
  /^(python|pypy|pip|ruby|perl|php|lua|node|gcc|g\+\+|clang|clang-format|mkfs)[-.]?(?:[\d.]+|(?<=mkfs\.)\w+)$/;

/** Without case, version or `.exe`: macOS and Windows find `RM` as `rm`, and `pip3` is `pip`. */
export function normalizeProgramName(name: string): string {
  if (PROGRAMS.has(name)) return name;
  const bare = name.toLowerCase().replace(/\.exe$/, '');
  return VERSIONED.exec(bare)?.[1] ?? bare;
}
