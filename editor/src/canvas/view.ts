import type { Finding } from '@statewright/engine';
import { createContext } from 'svelte';
import type { Tone } from '../ui/tone.ts';
import type { Link, Selection } from './diagram.ts';
import { startsWith } from './json.ts';
import type { Point } from './layout/geometry.ts';

export interface Editing {
  onadd: (at: Point) => void;
  onmove: (state: string, to: Point) => void;
  /** `to` is a point where the line was let go over no state. */
  onconnect: (from: string, to: string | Point) => void;
}

/** What changes often, and is therefore read by each state and line instead of being laid out again. */
export interface View {
  readonly current: readonly string[];
  readonly waiting: readonly string[];
  readonly visited: ReadonlySet<string>;
  /** Ids of links. */
  readonly taken: ReadonlySet<string>;
  readonly pathTone: Tone;
  readonly selected: Selection | undefined;
  readonly findings: readonly Finding[];
  readonly editable: boolean;
  select: (selection: Selection) => void;
  nudge: (state: string, by: Point) => void;
}

export const [getView, setView] = createContext<View>();

/** Svelte Flow puts ids into selectors unescaped. */
export const flowId = (name: string): string =>
  name.replace(/[^a-z0-9]/gi, (unit) => `_${unit.charCodeAt(0)}_`);

export const isSelected = (link: Link, selected?: Selection): boolean =>
  link.event !== undefined && selected?.state === link.state && selected.event === link.event;

/** A finding on a list of alternatives concerns each of them. */
export const findingsOn = ({ path }: Link, findings: readonly Finding[]): Finding[] =>
  findings.filter(({ segments }) => {
    const onList = typeof path[segments.length] === 'number' && startsWith(path, segments);
    return onList || startsWith(segments, path);
  });
