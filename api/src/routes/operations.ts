import { z } from 'zod';
import { byId, jsonObject, id, listPage, ok, paging } from '../schemas/common.ts';
import {
  backup,
  webhookDelivery,
  proxiedTool,
  upstream,
  upstreamName,
  upstreamSettings,
  webhook,
  webhookSecret,
  webhookSettings,
} from '../schemas/operations.ts';
import { ADMINS, PEOPLE, type RouteTable } from './route.ts';

const oneUpstream = { access: ADMINS, params: z.object({ name: upstreamName }) };
const oneWebhook = { access: ADMINS, params: byId };
const oneBackup = { access: ADMINS, params: z.object({ name: z.string().regex(/^[\w.-]{1,150}\.zip$/) }) };

export const operationRoutes = {
  'GET /health': {
    operationId: 'getHealth',
    summary: '200 while the store takes writes, and otherwise 503 with the cause',
    access: 'public',
    response: z.object({ status: z.literal('ok'), version: z.string() }),
  },
  'GET /metrics': {
    operationId: 'getMetrics',
    summary: "Metrics in Prometheus's text format",
    access: ['metrics', 'admin'],
    response: 'text',
  },
  'GET /api/openapi.json': {
    operationId: 'getOpenApiDocument',
    summary: 'This document',
    access: 'public',
    response: jsonObject,
  },
  'GET /api/stream': {
    operationId: 'streamChanges',
    summary: 'Changes as server-sent events. Last-Event-ID resumes.',
    access: PEOPLE,
    query: z.object({ run_id: id.optional().describe('Only this run, and with its log entries') }),
    headers: { 'Last-Event-ID': 'The id of the last event that was read' },
    response: 'stream',
  },
  'GET /api/tools': {
    operationId: 'listProxiedTools',
    summary: 'The tools of every upstream server',
    access: PEOPLE,
    response: listPage(proxiedTool),
  },
  'GET /api/upstreams': {
    operationId: 'listUpstreams',
    summary: 'List upstream MCP servers',
    access: ADMINS,
    response: listPage(upstream),
  },
  'PUT /api/upstreams/:name': {
    ...oneUpstream,
    operationId: 'saveUpstream',
    summary: 'Register or change an upstream server, and try to connect',
    body: upstreamSettings,
    response: upstream,
  },
  'DELETE /api/upstreams/:name': {
    ...oneUpstream,
    operationId: 'removeUpstream',
    summary: 'Remove an upstream server',
    response: ok,
  },
  'GET /api/webhooks': {
    operationId: 'listWebhooks',
    summary: 'List webhooks',
    access: ADMINS,
    response: listPage(webhook),
  },
  'POST /api/webhooks': {
    operationId: 'createWebhook',
    summary: 'Add a webhook',
    access: ADMINS,
    body: webhookSettings,
    response: webhook.extend({ secret: webhookSecret }),
  },
  'PUT /api/webhooks/:id': {
    ...oneWebhook,
    operationId: 'updateWebhook',
    summary: 'Change a webhook. A change from a chat format to `standard` makes a new secret.',
    body: webhookSettings,
    response: webhook.extend({ secret: webhookSecret.optional() }),
  },
  'POST /api/webhooks/:id/rotate-secret': {
    ...oneWebhook,
    operationId: 'rotateWebhookSecret',
    summary: 'Make a new secret. For a day, messages are signed with the old one too.',
    response: webhook.extend({ secret: webhookSecret }),
  },
  'DELETE /api/webhooks/:id': {
    ...oneWebhook,
    operationId: 'removeWebhook',
    summary: 'Remove a webhook',
    response: ok,
  },
  'POST /api/webhooks/:id/test': {
    ...oneWebhook,
    operationId: 'testWebhook',
    summary: 'Send a test message',
    response: webhookDelivery,
  },
  'GET /api/webhooks/:id/deliveries': {
    ...oneWebhook,
    operationId: 'listWebhookDeliveries',
    summary: 'List deliveries, newest first',
    query: paging,
    response: listPage(webhookDelivery),
  },
  'POST /api/webhooks/:id/deliveries/:delivery/resend': {
    ...oneWebhook,
    operationId: 'resendWebhookDelivery',
    summary: 'Send a message again now, under the same id',
    params: byId.extend({ delivery: id }),
    response: webhookDelivery,
  },
  'GET /api/backups': {
    operationId: 'listBackups',
    summary: 'List backups',
    access: ADMINS,
    response: listPage(backup),
  },
  'POST /api/backups': {
    operationId: 'createBackup',
    summary: 'Back up all stored data',
    access: ADMINS,
    response: backup,
  },
  'GET /api/backups/:name': {
    ...oneBackup,
    operationId: 'downloadBackup',
    summary: 'Download a backup',
    response: 'file',
  },
  'DELETE /api/backups/:name': {
    ...oneBackup,
    operationId: 'deleteBackup',
    summary: 'Delete a backup',
    response: ok,
  },
} satisfies RouteTable;
