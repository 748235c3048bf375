import type { ParsedRouteRequest, RouteResponse, RouteName, routes } from '@statewright/api';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Principal } from '../people/credentials.ts';

interface HttpExchange {
  request: FastifyRequest;
  reply: FastifyReply;
  /** Aborts when the client goes away or the gateway closes. */
  signal: () => AbortSignal;
  getClientAddress: () => Promise<string>;
}

/** A request whose sender has the route's rights, and whose parts have passed its schemas. */
export type CheckedRequest<N extends RouteName> = ParsedRouteRequest<N> &
  HttpExchange &
  ((typeof routes)[N]['access'] extends 'public' ? unknown : { principal: Principal });

/** A handler returns the response, or the reply once it has taken that over. */
export type Handlers = {
  [N in RouteName]: (
    request: CheckedRequest<N>,
  ) => Promise<RouteResponse<N> | FastifyReply> | RouteResponse<N> | FastifyReply;
};

/** Always a download, so that a browser never runs a user's file on the editor's origin. */
export const sendFile = (
  reply: FastifyReply,
  name: string,
  content: Buffer | NodeJS.ReadableStream,
): FastifyReply =>
  reply
    .type('application/octet-stream')
    .header(
      'content-disposition',
      `attachment; filename*=UTF-8''${encodeURIComponent(name).replace(/['()*]/g, '_')}`,
    )
    .send(content);
