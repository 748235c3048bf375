import { routes, type Route, type RouteName } from '@statewright/api';
import { LIMITS } from '@statewright/engine/internal';
import Fastify, {
  LogController,
  type FastifyBaseLogger,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from 'fastify';
import { forbidden, HttpError } from '../errors.ts';
import type { Principal } from '../people/credentials.ts';
import type { Services } from '../services.ts';

import { serveAssets, type AssetOptions } from './assets.ts';
import { parseTrustedProxies } from './client-address.ts';
import { sendError } from './errors.ts';
import type { Handlers } from './handlers.ts';
import { createOriginCheck } from './origin.ts';
import { parseWithSchema, parseBody } from './parse.ts';
import { RateLimit } from './rate-limit.ts';

export interface ServerOptions extends AssetOptions {
  /** How others reach the gateway. Links use it. */
  publicUrl?: string;
  /** Names to answer to, besides loopback and the public URL's. */
  allowedHosts?: string[];
  /** The proxies whose X-Forwarded-For is believed: addresses, ranges and host names, separated by commas. */
  trustProxy?: string;
  /** Requests a minute for each credential. */
  rateLimit?: number;
}

const DEFAULT_RATE_LIMIT = 60_000;
const RECEIVE_TIMEOUT_MS = 120_000;

declare module 'fastify' {
  interface FastifyRequest {
    principal: Principal | undefined;
  }
  interface FastifyContextConfig {
    workflowFile?: true;
  }
}

function createAuthGuard({ credentials, activity }: Services, rateLimit = DEFAULT_RATE_LIMIT) {
  const limit = new RateLimit(rateLimit, 'requests with this credential');
  return (roles: Exclude<Route['access'], 'public'>) => async (request: FastifyRequest) => {
    const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (!token)
      throw new HttpError(401, 'unauthorized', 'Send a key or a sign-in token as "Authorization: Bearer …".');
    const principal = await credentials.identify(token);
    if (!principal)
      throw new HttpError(401, 'unauthorized', 'This key or sign-in is unknown, revoked or expired.');
    limit.consume(principal.id);
    if (principal.kind === 'key') activity.recordUse(principal.id);
    if (!roles.includes(principal.role)) {
      throw forbidden(
        `This needs the role ${roles.join(' or ')}, and the credential has the role ${principal.role}.`,
      );
    }
    request.principal = principal;
  };
}

function createRequestSignal({ raw }: FastifyReply, closing: AbortSignal): AbortSignal {
  const controller = new AbortController();
  const abort = () => {
    closing.removeEventListener('abort', abort);
    controller.abort();
  };
  closing.addEventListener('abort', abort);
  raw.once('close', abort);
  if (closing.aborted || raw.closed) abort();
  return controller.signal;
}

/** Every route comes from the table, so none can exist without an access rule. */
export async function createServer(
  services: Services,
  handlers: Handlers,
  options: ServerOptions,
): Promise<FastifyInstance> {
  const proxies = parseTrustedProxies(options.trustProxy);
  const app = Fastify({
    loggerInstance: services.log as FastifyBaseLogger,
    logController: new LogController({ disableRequestLogging: true }),
    trustProxy: proxies.ranges.length > 0 && proxies.ranges,
    bodyLimit: LIMITS.fileBytes,
    requestTimeout: RECEIVE_TIMEOUT_MS,
    return503OnClosing: false,
    routerOptions: { maxParamLength: 4000 },
    frameworkErrors: sendError,
  });
  const checkOrigin = createOriginCheck(options.publicUrl, options.allowedHosts ?? []);
  const guard = createAuthGuard(services, options.rateLimit);

  app.decorateRequest('principal', undefined);
  app.setErrorHandler(sendError);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser(
    '*',
    { parseAs: 'string' },
    async ({ routeOptions, principal }: FastifyRequest, text: string) =>
      routeOptions.config.workflowFile && principal
        ? services.analyzer.parse(text, principal.id)
        : parseBody(text),
  );
  app.addHook('onRequest', async (request, reply) => {
    reply.header('x-content-type-options', 'nosniff').header('cache-control', 'no-store');
    checkOrigin(request.headers);
  });

  for (const [name, route] of Object.entries<Route>(routes)) {
    const [method = '', url = ''] = name.split(' ');
    const handle = handlers[name as RouteName] as (checked: unknown) => unknown;
    app.route({
      method,
      url,
      bodyLimit: route.bodyLimit,
      config: { workflowFile: route.workflowFile },
      exposeHeadRoute: route.response !== 'stream',
      onRequest: route.access === 'public' ? [] : [guard(route.access)],
      handler: async (request, reply) =>
        handle({
          params: route.params && parseWithSchema(route.params, request.params, 'path'),
          query: route.query && parseWithSchema(route.query, request.query, 'query'),
          body:
            route.body && parseWithSchema(route.body, request.body === undefined ? {} : request.body, 'body'),
          principal: request.principal,
          request,
          reply,
          signal: () => createRequestSignal(reply, services.closing),
          getClientAddress: () => proxies.getClientAddress(request),
        }),
    });
  }
  app.route({
    method: ['GET', 'DELETE'],
    url: '/mcp',
    handler(_request, reply) {
      reply.header('allow', 'POST');
      throw new HttpError(405, 'method_not_allowed', 'This MCP endpoint is stateless: it takes only POST.');
    },
  });
  await serveAssets(app, options);
  return app;
}
