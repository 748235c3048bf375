import type { ListPage, RouteName, RouteRequest, RouteResponse } from '@statewright/api';
import {
  createInfiniteQuery,
  createQuery,
  keepPreviousData,
  type CreateInfiniteQueryResult,
  type CreateQueryResult,
} from '@tanstack/svelte-query';
import { api } from './session.svelte.ts';

// Each function reads one route for as long as the calling component lives, and again when its request changes.

type ListItem<N extends RouteName> = RouteResponse<N> extends ListPage<infer Item> ? Item : never;
export type PagedQuery<Item> = CreateInfiniteQueryResult<Item[]>;

const PAGE_SIZE = 50;
/** A list is kept this long after its page is left, so that Back finds it as long as it was. */
const KEEP_LIST_MS = 30 * 60_000;

// TypeScript cannot match the client's argument tuples while the route is still generic.
const send = api.request as <Response>(route: RouteName, request?: object) => Promise<Response>;
const readAll = api.all as <Item>(route: RouteName, request?: object) => Promise<Item[]>;

/** Reads nothing while `getRequest` returns false. */
export function createApiQuery<N extends RouteName>(
  route: N,
  getRequest?: () => RouteRequest<N> | false,
): CreateQueryResult<RouteResponse<N>> {
  return createQuery(() => {
    const request = getRequest?.();
    return {
      queryKey: [route, request],
      queryFn: () => send<RouteResponse<N>>(route, request || undefined),
      enabled: request !== false,
    };
  });
}

/** Every item of a list. */
export function createListQuery<N extends RouteName>(
  route: N,
  getRequest?: () => RouteRequest<N>,
): CreateQueryResult<ListItem<N>[]> {
  return createQuery(() => {
    const request = getRequest?.();
    return { queryKey: [route, request, 'all'], queryFn: () => readAll<ListItem<N>>(route, request) };
  });
}

/** A list of which the reader asks for one more page at a time. */
export function createPagedQuery<N extends RouteName>(
  route: N,
  getRequest?: () => RouteRequest<N>,
): PagedQuery<ListItem<N>> {
  return createInfiniteQuery(() => {
    const request: { query?: object } | undefined = getRequest?.();
    return {
      queryKey: [route, request, 'paged'],
      queryFn: ({ pageParam: cursor }: { pageParam: string | undefined }) =>
        send<ListPage<ListItem<N>>>(route, {
          ...request,
          query: { ...request?.query, limit: PAGE_SIZE, cursor },
        }),
      initialPageParam: undefined,
      getNextPageParam: (page: ListPage<ListItem<N>>) => page.next,
      select: ({ pages }: { pages: ListPage<ListItem<N>>[] }) => pages.flatMap((page) => page.items),
      placeholderData: keepPreviousData,
      gcTime: KEEP_LIST_MS,
    };
  });
}
