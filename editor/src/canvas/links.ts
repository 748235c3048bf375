import { RETURN_TARGET } from '@statewright/engine/internal';
import { listExits, listGuards, describeGuard, classifyEdge, getEdgeTarget, type Exit } from './exits.ts';
import { listEntries, getAtPath, listKeys, asString, type JsonPath } from './json.ts';
import type { Mark } from './marks.ts';

/** A state, or one of its events. */
export interface Selection {
  state: string;
  event?: string;
  /** The state's key that was asked for, such as `always`. */
  field?: string;
}

/** One arrow of the diagram. An edge of the definition can make several, such as one for each branch of a fork. */
export interface Link extends Selection {
  /** It stays the same when other events are added or deleted. */
  id: string;
  /** Where it is drawn from. That is `state`, except for a join, which leaves the end of a branch. */
  from: string;
  to: string;
  kind: 'event' | 'always' | 'branch' | 'join' | 'fallback';
  /** The event that a run's log gives for a move along it. */
  via?: string;
  title: string;
  marks: Mark[];
  /** Its place in the definition. */
  path: JsonPath;
  /** Shown as a row inside its state, because a line has nowhere to go or would only add noise. */
  folded?: 'failure' | 'return' | 'missing';
}

type UnresolvedLink = Omit<Link, 'id' | 'to'> & { to: unknown; branch?: string };

function buildExitLinks({ state, event, path, edge, later }: Exit): UnresolvedLink[] {
  const guards = listGuards(edge).map((guard): Mark => ({ kind: 'guard', text: describeGuard(guard) }));
  const marks: Mark[] = guards.length === 0 && later ? [{ kind: 'guard', text: 'otherwise' }] : guards;
  const gated = getAtPath(edge, 'requires_approval') === true;
  if (gated) marks.push({ kind: 'approval', text: 'approval' });
  const title = event ?? 'always';
  const main: UnresolvedLink = {
    state,
    event,
    field: event === undefined ? 'always' : undefined,
    via: event,
    from: state,
    to: getEdgeTarget(edge),
    kind: event === undefined ? 'always' : 'event',
    title,
    marks,
    path,
  };
  const fallback = (word: 'rejected' | 'failed', ...keys: string[]): UnresolvedLink => ({
    ...main,
    kind: 'fallback',
    to: getAtPath(edge, ...keys),
    via: `$${word}`,
    title: `${title} ${word}`,
    marks: [],
    path: [...path, ...keys],
  });
  const rejected = gated ? [fallback('rejected', 'on_reject')] : [];
  switch (classifyEdge(edge)) {
    case 'target':
      return [main, ...rejected];
    case 'invoke': {
      const invoke: Mark = { kind: 'invoke', text: asString(getAtPath(edge, 'invoke')) ?? '' };
      return [{ ...main, marks: [...marks, invoke] }, fallback('failed', 'on_fail'), ...rejected];
    }
    case 'fork': {
      const join = `join ${asString(getAtPath(edge, 'fork', 'join')) ?? 'all'}`;
      const branches = listEntries(getAtPath(edge, 'fork', 'branches')).flatMap(
        ([name, branch]): UnresolvedLink[] => [
          {
            ...main,
            kind: 'branch',
            branch: name,
            to: getAtPath(branch, 'initial'),
            marks: [...marks, { kind: 'fork', text: name }],
          },
          {
            ...main,
            kind: 'join',
            branch: name,
            from: asString(getAtPath(branch, 'terminal')) ?? state,
            title: join,
            marks: [],
          },
        ],
      );
      return [
        ...(branches.length > 0 ? branches : [main]),
        fallback('failed', 'fork', 'on_fail'),
        ...rejected,
      ];
    }
  }
}

function buildStateLinks(definition: unknown, state: string): UnresolvedLink[] {
  const fallback = (key: string, title: string): UnresolvedLink => {
    const path = ['states', state, key];
    return {
      state,
      field: key,
      from: state,
      to: getAtPath(definition, ...path),
      kind: 'fallback',
      title,
      marks: [],
      path,
    };
  };
  return [
    ...listExits(definition, state).flatMap(buildExitLinks),
    fallback('safe_next', 'any other event'),
    fallback('on_max_visits', 'too many visits'),
  ];
}

/** Every way from one state to another. */
export function buildLinks(definition: unknown): Link[] {
  const names = new Set(listKeys(getAtPath(definition, 'states')));
  const links = [...names].flatMap((name) =>
    buildStateLinks(definition, name).flatMap(({ to, branch, ...link }): Link[] =>
      typeof to === 'string' && names.has(link.from)
        ? [{ ...link, to, id: JSON.stringify([link.path, link.kind, branch]) }]
        : [],
    ),
  );
  for (const link of links)
    if (!names.has(link.to)) link.folded = link.to === RETURN_TARGET ? 'return' : 'missing';
  return links;
}

/** Looks up the links that belong to, leave or enter a state. */
export function indexLinks(end: 'state' | 'from' | 'to', links: Link[]): (state: string) => Link[] {
  const groups = new Map<string, Link[]>();
  for (const link of links) {
    const group = groups.get(link[end]);
    if (group) group.push(link);
    else groups.set(link[end], [link]);
  }
  return (state) => groups.get(state) ?? [];
}
