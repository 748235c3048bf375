import type { ChangedFile } from '@statewright/engine/tree-facts';

/** A file's text at two times. A version is undefined when the file is not there. */
export interface FileChange {
  path: string;
  role?: ChangedFile['role'];
  before: string | undefined;
  after: string | undefined;
}
