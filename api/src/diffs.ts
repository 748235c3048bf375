// The contents of a change, for people to read. They travel with an observation of the working tree, but never reach
// the engine or the log. This module has no dependencies, since the hook loads it.
import type { TreeObservation } from '@statewright/engine/tree-facts';
import type { TreeManifest } from './schemas/receipts.ts';

export const MAX_DIFF_CHARACTERS = 150_000;
export const MAX_FILE_DIFF_CHARACTERS = 30_000;

/** Why a file is only named. */
export const HIDDEN_REASONS = ['binary', 'secret', 'generated', 'too_large', 'not_shared'] as const;

/** How one file differs from what it was at the run's start. */
export interface FileDiff {
  path: string;
  /** The hunks of a unified diff. Empty if the file is hidden or empty, or if only its mode changed. */
  patch: string;
  /** How many more lines the patch has. */
  lines_cut?: number;
  hidden?: (typeof HIDDEN_REASONS)[number];
}

export interface ReportedTree extends TreeObservation {
  /** Comes with `changes`. */
  diff?: FileDiff[];
  /** Comes with the first observation, and with `changes`. */
  manifest?: TreeManifest;
}

/** The input as the engine and the log may see it. */
export const removeDiffs = <Input extends { type: string; trees?: ReportedTree[] }>(input: Input): Input =>
  input.trees ? { ...input, trees: input.trees.map(({ diff, manifest, ...tree }) => tree) } : input;
