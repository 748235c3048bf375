import type { Finding } from '@statewright/engine/internal';
import { createContext } from 'svelte';
import type { Tone } from '../ui/tone.ts';
import type { Link, Selection } from './links.ts';
import { startsWith } from './json.ts';

/** What changes often, and is therefore read by each state and line instead of being laid out again. */
export interface View {
  readonly current: readonly string[];
  readonly waiting: readonly string[];
  readonly visited: ReadonlySet<string>;
  /** Ids of links. */
  readonly taken: ReadonlySet<string>;
  readonly pathTone: Tone;
  /** The states whose events a click would send. */
  readonly sending: readonly string[];
  readonly selected: Selection | undefined;
  /** The states that are selected, one or several. */
  readonly chosen: readonly string[];
  readonly findings: readonly Finding[];
  readonly editable: boolean;
  select: (selection: Selection) => void;
  toggle: (state: string) => void;
}

export const [getView, setView] = createContext<View>();

export const isSelected = (link: Link, selected?: Selection): boolean =>
  selected?.state === link.state && selected.event === link.event && selected.field === link.field;

export const isSendable = (link: Link, view: View): boolean =>
  link.event !== undefined &&
  link.via === link.event &&
  link.kind !== 'join' &&
  view.sending.includes(link.state);

/** The colour of a link that was taken or is selected. */
export function toneOf(link: Link, view: View): Tone | undefined {
  if (view.taken.has(link.id)) return view.pathTone;
  return isSelected(link, view.selected) ? 'accent' : undefined;
}

/** A finding on a list of alternatives concerns each of them. */
export const findingsOn = ({ path }: Link, findings: readonly Finding[]): Finding[] =>
  findings.filter(({ segments }) => {
    const onList = typeof path[segments.length] === 'number' && startsWith(path, segments);
    return onList || startsWith(segments, path);
  });
