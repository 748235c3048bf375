import type { PathLocation, Place } from './paths.ts';

/** A tool call under the registry's names and Claude Code's inputs. `Patch` takes `{patch}`. */
export interface Call {
  tool: string;
  input: Record<string, unknown>;
}

export interface FileFacts {
  /** Absolute, with symlinks resolved as far as the path exists. */
  real: string;
  exists: boolean;
  /** Its length, where the call replaces or deletes the whole file. */
  lines?: number;
}

/** What only the user's machine knows about a call. */
export interface Facts extends Place {
  /** By the path as `targetsOf` gives it. A file with no entry counts as new. */
  files?: Record<string, FileFacts>;
  /** For each replacement of `replacementsOf`, how often its old text stands in the file. Matters with `replace_all`. */
  occurrences?: number[];
  /** The host cannot tie a subagent's calls to this run, so starting one is an ordinary tool. */
  looseSubagents?: boolean;
  /** The host asks again about a patch sent through the shell, as Codex does. */
  patchFollows?: boolean;
}

export interface FileEdit extends PathLocation {
  effect: 'change' | 'create' | 'delete';
  /** Changing it could switch enforcement off. */
  protected?: true;
}

/** All that the engine may know of a call. It holds no file contents, and goes into the log as it is. */
export interface Action {
  /** The registry's spelling, where it knows the tool. */
  tool: string;
  /** Of the tool and its arguments; what an approval is tied to. */
  hash: string;
  edits?: FileEdit[];
  added?: number;
  removed?: number;
  read?: PathLocation & { range?: string; secret?: true };
  command?: string;
  /** Present with `command`. */
  place?: Place;
  patchFollows?: true;
  skill?: string;
  looseSubagent?: true;
  /** The gateway itself forwards this call to an upstream server. */
  proxied?: true;
  /** Why the call could not be understood. It is refused. */
  unreadable?: string;
}
