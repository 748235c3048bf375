import { setMaxListeners } from 'node:events';
import type { AddressInfo } from 'node:net';
import { TEMPLATES } from '@statewright/engine/internal';
import { pino, type LevelWithSilent } from 'pino';
import { approvalHandlers } from './approvals/decide.ts';
import { watchTimeouts } from './approvals/timeouts.ts';
import type { Handlers } from './http/handlers.ts';
import { openApiDocument } from './http/openapi.ts';
import { createServer, type ServerOptions } from './http/server.ts';
import { mcpHandlers } from './mcp/endpoint.ts';
import { proxiedTools } from './mcp/proxy/source.ts';
import { Upstreams } from './mcp/proxy/upstreams.ts';
import { backupHandlers } from './operations/backups.ts';
import { watchRetention } from './operations/retention.ts';
import { invitationHandlers, setupLink } from './people/invitations.ts';
import { keyHandlers } from './people/keys.ts';
import { loginHandlers } from './people/logins.ts';
import { userHandlers } from './people/users.ts';
import { runnerHandlers } from './runner/handlers.ts';
import { runHandlers } from './runs/handlers.ts';
import { createServices, type ServiceOptions, type Services } from './services.ts';
import { hookHandlers } from './sessions/hook.ts';
import { streamHandlers } from './stream/handlers.ts';
import { VERSION } from './version.ts';
import { webhookHandlers } from './webhooks/handlers.ts';
import { publishTemplates } from './workflows/editing.ts';
import { workflowHandlers } from './workflows/handlers.ts';
import { workflowTable } from './workflows/tables.ts';

export interface GatewayOptions extends ServiceOptions, ServerOptions {
  host: string;
  /** 0 takes a free one. */
  port: number;
  logLevel?: LevelWithSilent;
  /** How long finished runs are kept; 0 keeps them for ever. */
  retentionDays?: number;
}

export interface Gateway {
  /** Where it can be reached from this machine. */
  url: string;
  /** The one-time link that creates the first admin, while there is none. */
  setupUrl?: string;
  services: Services;
  /** Answers the requests under way, then stops. */
  close(): Promise<void>;
}

const SHORTEST_ADMIN_TOKEN = 32;
const CLOSE_GRACE_MS = 5000;

function checkOptions({ adminToken, publicUrl }: GatewayOptions): void {
  if (adminToken && adminToken.length < SHORTEST_ADMIN_TOKEN) {
    throw new Error(`STATEWRIGHT_ADMIN_TOKEN must have at least ${SHORTEST_ADMIN_TOKEN} characters.`);
  }
  if (publicUrl && !(/^https?:\/\//.test(publicUrl) && URL.canParse(publicUrl))) {
    throw new Error(
      'STATEWRIGHT_PUBLIC_URL must be a whole address, such as https://statewright.example.com.',
    );
  }
}

function localUrl({ address, family, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
}

async function createHandlers(services: Services, upstreams: Upstreams): Promise<Handlers> {
  let openApi: ReturnType<typeof openApiDocument> | undefined;
  return {
    'GET /health': async () => {
      await services.store.first(workflowTable);
      return { status: 'ok', version: VERSION };
    },
    'GET /api/openapi.json': () => (openApi ??= openApiDocument()),
    ...loginHandlers(services),
    ...invitationHandlers(services),
    ...userHandlers(services),
    ...keyHandlers(services),
    ...workflowHandlers(services),
    ...runHandlers(services),
    ...approvalHandlers(services),
    ...hookHandlers(services),
    ...runnerHandlers(services),
    ...streamHandlers(services),
    ...backupHandlers(services),
    ...upstreams.handlers(),
    ...(await webhookHandlers(services)),
    ...(await mcpHandlers(services)),
  };
}

export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  checkOptions(options);
  const closer = new AbortController();
  setMaxListeners(0, closer.signal);
  const services = createServices(options, pino({ level: options.logLevel ?? 'warn' }), closer.signal);
  const upstreams = new Upstreams(services);
  services.toolSources.push(proxiedTools(services, upstreams));
  const app = await createServer(services, await createHandlers(services, upstreams), options);

  async function close(): Promise<void> {
    closer.abort();
    const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
    const cutOff = setTimeout(() => app.server.closeAllConnections(), CLOSE_GRACE_MS);
    await app.close();
    clearInterval(sweep);
    clearTimeout(cutOff);
    await upstreams.close();
    await services.store.idle();
  }

  try {
    await publishTemplates(services, TEMPLATES);
    await services.jobs.recover();
    await upstreams.load();
    await app.listen({ host: options.host, port: options.port });
    const url = localUrl(app.server.address() as AddressInfo);
    services.links.base = options.publicUrl?.replace(/\/+$/, '') || url;
    await watchTimeouts(services);
    watchRetention(services, options.retentionDays);
    return { url, setupUrl: await setupLink(services), services, close };
  } catch (error) {
    await close();
    throw error;
  }
}
