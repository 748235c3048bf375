import type { RouteName, StreamEvent } from '@statewright/api';
import { ApiError } from '@statewright/api/client';
import { QueryClient, type Query, type QueryKey } from '@tanstack/svelte-query';

// Keeps everything on screen current. A query's key begins with its route and its request, and the route decides
// when it is read again: on a stream event if one tells of it, and otherwise every few seconds.

const POLL_MS = 3000;
/** However many events arrive, a query rests this long between two reads. */
const REST_MS = 300;
/** These make the gateway go through whole logs, so they rest for `POLL_MS` instead. */
const COSTLY_ROUTE = /\/(report|stats|insights)$/;

const ROUTES_BY_EVENT: Record<Exclude<StreamEvent['type'], 'reset'>, RegExp> = {
  run: /^GET \/api\/(?:runs|insights)\b|\/stats$/,
  approval: /^GET \/api\/approvals\b/,
  workflow: /^GET \/api\/workflows\b/,
  key: /^GET \/api\/keys\/:id$/,
  user: /^GET \/api\/me$/,
};

const readKey = (key: QueryKey) => key as [route: RouteName, request?: { params?: { id?: string } }];

export const isNotFound = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

function needsPolling({ queryKey, state }: Query): boolean {
  if (state.error) return !isNotFound(state.error);
  return !Object.values(ROUTES_BY_EVENT).some((routes) => routes.test(readKey(queryKey)[0]));
}

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      refetchInterval: (query) => needsPolling(query) && POLL_MS,
      retry: false,
      // A tab that becomes visible opens a new stream, whose `reset` refreshes everything.
      refetchOnWindowFocus: false,
      // A gateway on this machine answers even when the browser is offline.
      networkMode: 'always',
      // Its copies would lose keys such as "__proto__", which a workflow may have.
      structuralSharing: false,
      gcTime: 0,
    },
  },
});

/** The queries that are being refreshed, and whether each needs another read after this one. */
const refreshing = new Map<Query, boolean>();

async function refreshQuery(query: Query): Promise<void> {
  const isUnderWay = refreshing.has(query);
  refreshing.set(query, true);
  if (isUnderWay) return;
  const { queryKey } = query;
  while (refreshing.get(query)) {
    // A read that is under way may have begun before the change, and would be taken for the new one.
    await query.promise?.catch(() => undefined);
    refreshing.set(query, false);
    await queryClient.invalidateQueries({ queryKey, exact: true });
    const restMs = COSTLY_ROUTE.test(readKey(queryKey)[0]) ? POLL_MS : REST_MS;
    await new Promise((resolve) => setTimeout(resolve, restMs));
  }
  refreshing.delete(query);
}

export function refreshQueries(predicate?: (query: Query) => boolean): void {
  for (const query of queryClient.getQueryCache().findAll({ type: 'active', predicate }))
    void refreshQuery(query);
}

export function refreshAffectedQueries(event: StreamEvent): void {
  if (event.type === 'reset') return refreshQueries();
  const changedId =
    event.type === 'run'
      ? event.run.id
      : event.type === 'approval'
        ? event.approval.approval_id
        : 'id' in event && event.id;
  refreshQueries(({ queryKey }) => {
    const [route, request] = readKey(queryKey);
    return ROUTES_BY_EVENT[event.type].test(route) && (request?.params?.id ?? changedId) === changedId;
  });
}
