import type { Identity } from '@statewright/api';
import type { Definition } from '@statewright/engine/internal';
import { Table } from '../store/index.ts';

export interface VersionRef {
  name: string;
  version: number;
  hash: string;
}

/** A version with those of all that it invokes, at any depth. It always stands for the same rules. */
export interface PinnedVersion extends VersionRef {
  children: VersionRef[];
}

/** Never changed once stored. */
export interface VersionRecord {
  id: string;
  workflow: string;
  version: number;
  /** With the children that were published when it was saved. */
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
  published?: { pin: PinnedVersion; at: string; by: Identity };
}

export const workflowTable = new Table<WorkflowRecord>('workflows');
export const versionTable = new Table<VersionRecord>('versions', ({ workflow }) => ({ workflow }));
