import type { z } from 'zod';
import { agentRoutes } from './agents.ts';
import { operationRoutes } from './operations.ts';
import { peopleRoutes } from './people.ts';
import { receiptRoutes } from './receipts.ts';
import { runRoutes } from './runs.ts';
import { workflowRoutes } from './workflows.ts';

/** The whole HTTP interface. The gateway's checks, its OpenAPI document and the client's types all come from here. */
export const routes = {
  ...peopleRoutes,
  ...workflowRoutes,
  ...runRoutes,
  ...receiptRoutes,
  ...agentRoutes,
  ...operationRoutes,
};

type Routes = typeof routes;
export type RouteName = keyof Routes;

type Part = 'params' | 'query' | 'body';
type Schema<N extends RouteName, P extends string> = Routes[N] extends Record<P, infer S> ? S : never;
type DeclaredParts<N extends RouteName> = Extract<keyof Routes[N], Part>;

/** What a caller sends. */
export type RouteRequest<N extends RouteName> = {
  [P in Exclude<DeclaredParts<N>, 'query'>]: z.input<Schema<N, P>>;
} & { [P in Extract<DeclaredParts<N>, 'query'>]?: z.input<Schema<N, P>> };

/** What a handler is given, once checked. */
export type ParsedRouteRequest<N extends RouteName> = { [P in DeclaredParts<N>]: z.output<Schema<N, P>> };

export type RouteResponse<N extends RouteName> = Routes[N]['response'] extends z.ZodType
  ? z.output<Routes[N]['response']>
  : Blob;
