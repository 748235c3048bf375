import { indexLinks, type Link } from './links.ts';

export interface StateMove {
  from: string;
  to: string;
  event?: string;
}

/** The ids of the links that these moves went along. */
export function findTakenLinks(
  links: Link[],
  moves: readonly StateMove[],
  visited: readonly string[],
): Set<string> {
  const taken = new Set<string>();
  const ofState = indexLinks('state', links);
  for (const { from, to, event } of moves) {
    const between = ofState(from).filter(
      (link) => link.to === to || (link.folded === 'return' && link.event === event),
    );
    const named = between.filter((link) => link.via === event);
    const unnamed = between.filter((link) => link.via === undefined);
    for (const link of [named, unnamed, between].find((found) => found.length > 0) ?? []) taken.add(link.id);
  }
  // Starting a branch is no move from a state.
  for (const link of links) {
    if (link.kind === 'branch' && visited.includes(link.from) && visited.includes(link.to))
      taken.add(link.id);
  }
  return taken;
}
