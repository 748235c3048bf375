import type { Identity } from '@statewright/api';
import type { Definition } from '@statewright/engine/internal';
import { Table } from '../store/index.ts';

export interface VersionRef {
  name: string;
  version: number;
  hash: string;
  /** The version of the workflow that it extends. */
  base?: VersionRef;
  /** For a repository's own file, which has the version 0: the id of its stored copy. */
  file?: string;
}

/** A version with those of all that it extends and invokes, at any depth. It always stands for the same rules. */
export interface PinnedVersion extends VersionRef {
  children: VersionRef[];
}

/** Never changed once stored. */
export interface VersionRecord {
  id: string;
  workflow: string;
  version: number;
  /** With the base and the children that were published when it was saved. */
  hash: string;
  /** Of any shape when `errors` is not 0. */
  definition: Definition;
  errors: number;
  created_at: string;
  created_by: Identity;
  by_agent: boolean;
}

export interface WorkflowRecord {
  id: string;
  name: string;
  version: number;
  archived: boolean;
  /** The latest version that the gateway itself saved from a built-in template. If absent, that can only be version 1. */
  template_version?: number;
  published?: { pin: PinnedVersion; at: string; by: Identity };
}

export const workflowTable = new Table<WorkflowRecord>('workflows');
export const versionTable = new Table<VersionRecord>('versions', ({ workflow }) => ({ workflow }));
