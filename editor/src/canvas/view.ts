import type { Finding } from '@statewright/engine/internal';
import { createContext } from 'svelte';
import type { Tone } from '../ui/tone.ts';
import type { Link, Selection } from './links.ts';
import { pathStartsWith } from './json.ts';
import type { Members } from './track-members.svelte.ts';

/** What changes often, and is therefore read by each state and line instead of being laid out again. */
export interface GraphView {
  readonly current: Members;
  readonly waiting: Members;
  readonly visited: Members;
  /** Ids of links. */
  readonly taken: Members;
  readonly pathTone: Tone;
  /** The states whose events a click would send. */
  readonly sending: readonly string[];
  readonly selected: Selection | undefined;
  /** The states that are selected, one or several. */
  readonly selectedStates: readonly string[];
  readonly findings: readonly Finding[];
  readonly editable: boolean;
  select: (selection: Selection) => void;
  toggle: (state: string) => void;
}

export const [getGraphView, setGraphView] = createContext<GraphView>();

export const isSelected = (link: Link, selected?: Selection): boolean =>
  selected?.state === link.state && selected.event === link.event && selected.field === link.field;

export const isSendable = (link: Link, view: GraphView): boolean =>
  link.event !== undefined &&
  link.via === link.event &&
  link.kind !== 'join' &&
  view.sending.includes(link.state);

/** The colour of a link that was taken or is selected. */
export function getLinkTone(link: Link, view: GraphView): Tone | undefined {
  if (view.taken.has(link.id)) return view.pathTone;
  return isSelected(link, view.selected) ? 'accent' : undefined;
}

/** A finding on a list of alternatives concerns each of them. */
export const filterLinkFindings = ({ path }: Link, findings: readonly Finding[]): Finding[] =>
  findings.filter(({ segments }) => {
    const onList = typeof path[segments.length] === 'number' && pathStartsWith(path, segments);
    return onList || pathStartsWith(segments, path);
  });
