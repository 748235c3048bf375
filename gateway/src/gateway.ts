import { setMaxListeners } from 'node:events';
import type { AddressInfo } from 'node:net';
import { TEMPLATES } from '@statewright/engine/internal';
import { pino, type LevelWithSilent } from 'pino';
import { createApprovalHandlers } from './approvals/handlers.ts';
import { watchApprovalTimeouts } from './approvals/timeouts.ts';
import type { Handlers } from './http/handlers.ts';
import { buildOpenApiDocument } from './http/openapi.ts';
import { createServer, type ServerOptions } from './http/server.ts';
import { Links } from './links.ts';
import { createMcpHandlers } from './mcp/endpoint.ts';

import { createBackupHandlers } from './operations/backups.ts';
import { createMonitoringHandlers } from './operations/monitoring.ts';
import { watchRetention } from './operations/retention.ts';
import { watchIdleRuns } from './runs/expiry.ts';
import { createInvitationHandlers, issueSetupLink } from './people/invitations.ts';
import { createKeyHandlers } from './people/keys.ts';
import { createLoginHandlers } from './people/logins.ts';
import { createUserHandlers } from './people/users.ts';
import { createRunnerHandlers } from './runner/handlers.ts';
import { createRunHandlers } from './runs/handlers.ts';
import { createServices, type ServiceOptions, type Services } from './services.ts';
import { createHookHandlers } from './sessions/hook.ts';
import { createStreamHandlers } from './stream/handlers.ts';

import { createWebhookHandlers } from './webhooks/handlers.ts';
import { publishTemplates } from './workflows/editing.ts';
import { createWorkflowHandlers } from './workflows/handlers.ts';
import { createReceiptHandlers } from './receipts/handlers.ts';
import { ensureReceiptKey } from './receipts/signing-keys.ts';

export interface GatewayOptions extends ServiceOptions, ServerOptions {
  host: string;
  /** With 0, the system picks a free port. */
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

const MIN_ADMIN_TOKEN_LENGTH = 32;
const CLOSE_GRACE_MS = 5000;

function checkOptions({ adminToken, publicUrl }: GatewayOptions): void {
  if (adminToken && adminToken.length < MIN_ADMIN_TOKEN_LENGTH) {
    throw new Error(`STATEWRIGHT_ADMIN_TOKEN must have at least ${MIN_ADMIN_TOKEN_LENGTH} characters.`);
  }
  if (publicUrl && !(/^https?:\/\//.test(publicUrl) && URL.canParse(publicUrl))) {
    throw new Error(
      'STATEWRIGHT_PUBLIC_URL must be a whole address, such as https://statewright.example.com.',
    );
  }
}

function formatLocalUrl({ address, family, port }: AddressInfo): string {
  if (address === '0.0.0.0' || address === '::') return `http://127.0.0.1:${port}`;
  return `http://${family === 'IPv6' ? `[${address}]` : address}:${port}`;
}

async function createHandlers(services: Services): Promise<Handlers> {
  let openApi: ReturnType<typeof buildOpenApiDocument> | undefined;
  return {
    ...createMonitoringHandlers(services),
    'GET /api/openapi.json': () => (openApi ??= buildOpenApiDocument()),
    ...createLoginHandlers(services),
    ...createInvitationHandlers(services),
    ...createUserHandlers(services),
    ...createKeyHandlers(services),
    ...createWorkflowHandlers(services),
    ...createRunHandlers(services),
    ...createApprovalHandlers(services),
    ...createReceiptHandlers(services),
    ...createHookHandlers(services),
    ...createRunnerHandlers(services),
    ...createStreamHandlers(services),
    ...createBackupHandlers(services),
    ...services.upstreams.createHandlers(),
    ...createWebhookHandlers(services),
    ...(await createMcpHandlers(services)),
  };
}

export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  checkOptions(options);
  const closer = new AbortController();
  setMaxListeners(0, closer.signal);
  let url = '';
  const publicUrl = options.publicUrl?.replace(/\/+$/, '');
  const services = createServices(options, {
    log: pino({ level: options.logLevel ?? 'warn' }),
    links: new Links(() => publicUrl || url),
    closing: closer.signal,
  });
  const app = await createServer(services, await createHandlers(services), options);

  async function close(): Promise<void> {
    closer.abort();
    const sweep = setInterval(() => app.server.closeIdleConnections(), 50);
    const cutOff = setTimeout(() => app.server.closeAllConnections(), CLOSE_GRACE_MS);
    await app.close();
    clearInterval(sweep);
    clearTimeout(cutOff);
    await Promise.all([services.upstreams.close(), services.workerThreads.close()]);
    await services.store.idle();
  }

  try {
    await publishTemplates(services, TEMPLATES);
    await ensureReceiptKey(services);
    await services.jobs.recover();
    await services.outbox.load();
    await services.upstreams.load();
    await app.listen({ host: options.host, port: options.port });
    url = formatLocalUrl(app.server.address() as AddressInfo);
    await watchApprovalTimeouts(services);
    watchRetention(services, options.retentionDays);
    watchIdleRuns(services);
    return { url, setupUrl: await issueSetupLink(services), services, close };
  } catch (error) {
    await close();
    throw error;
  }
}
