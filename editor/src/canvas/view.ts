import type { Finding } from '@statewright/engine/internal';
import { createContext } from 'svelte';
import type { Tone } from '../ui/tone.ts';
import type { Link, Selection } from './links.ts';
import { pathStartsWith } from './json.ts';

/** `alone` is a state that is selected with no other. */
export type StateSelection = 'alone' | 'grouped' | 'none';
/** How a link stands to what is selected: it is the link itself, or it leaves or enters a selected state. */
export type LinkSelection = 'selected' | 'leaving' | 'entering' | 'none';
export type StateStatus = 'waiting' | 'current' | 'visited' | 'none';

/** What changes often, and is therefore read by each state and line instead of being laid out again. */
export interface GraphView {
  stateStatus: (name: string) => StateStatus;
  stateSelection: (name: string) => StateSelection;
  stateFindings: (name: string) => Finding[];
  isTaken: (linkId: string) => boolean;
  linkSelection: (linkId: string) => LinkSelection;
  linkFindings: (linkId: string) => Finding[];
  readonly pathTone: Tone;
  /** The states whose events a click would send. */
  readonly sending: readonly string[];
  readonly editable: boolean;
  select: (selection: Selection) => void;
  toggle: (state: string) => void;
}

export const [getGraphView, setGraphView] = createContext<GraphView>();

export function getLinkSelection(link: Link, states: string[], selected?: Selection): LinkSelection {
  if (selected?.state === link.state && selected.event === link.event && selected.field === link.field)
    return 'selected';
  if (states.includes(link.from)) return 'leaving';
  return selected?.state === link.to ? 'entering' : 'none';
}

export const isSendable = (link: Link, view: GraphView): boolean =>
  link.event !== undefined &&
  link.via === link.event &&
  link.kind !== 'join' &&
  view.sending.includes(link.state);

/** The colour of a link that was taken or is selected. */
export function getLinkTone({ id }: Link, view: GraphView): Tone | undefined {
  if (view.isTaken(id)) return view.pathTone;
  return view.linkSelection(id) === 'selected' ? 'accent' : undefined;
}

/** Those of its events are shown on their links. */
export const filterStateFindings = (name: string, findings: readonly Finding[]): Finding[] =>
  findings.filter(
    ({ segments }) =>
      pathStartsWith(segments, ['states', name]) && (segments[2] !== 'on' || segments.length === 3),
  );

/** A finding on a list of alternatives concerns each of them. */
export const filterLinkFindings = ({ path }: Link, findings: readonly Finding[]): Finding[] =>
  findings.filter(({ segments }) => {
    const onList = typeof path[segments.length] === 'number' && pathStartsWith(path, segments);
    return onList || pathStartsWith(segments, path);
  });
