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
    summary: '200 while the store takes writes, and otherwise 503 with the cause',
    access: 'public',
    response: z.object({ status: z.literal('ok'), version: z.string() }),
  },
  'GET /metrics': {
    summary: "Metrics in Prometheus's text format",
    access: ['metrics', 'admin'],
    response: 'text',
  },
  'GET /api/openapi.json': { summary: 'This document', access: 'public', response: jsonObject },
  'GET /api/stream': {
    summary: 'Changes as server-sent events. Last-Event-ID resumes.',
    access: PEOPLE,
    query: z.object({ run_id: id.optional().describe('Only this run, and with its log entries') }),
    response: 'stream',
  },
  'GET /api/tools': {
    summary: 'The tools of every upstream server',
    access: PEOPLE,
    response: listPage(proxiedTool),
  },
  'GET /api/upstreams': {
    summary: 'List upstream MCP servers',
    access: ADMINS,
    response: listPage(upstream),
  },
  'PUT /api/upstreams/:name': {
    ...oneUpstream,
    summary: 'Register or change an upstream server, and try to connect',
    body: upstreamSettings,
    response: upstream,
  },
  'DELETE /api/upstreams/:name': { ...oneUpstream, summary: 'Remove an upstream server', response: ok },
  'GET /api/webhooks': { summary: 'List webhooks', access: ADMINS, response: listPage(webhook) },
  'POST /api/webhooks': {
    summary: 'Add a webhook',
    access: ADMINS,
    body: webhookSettings,
    response: webhook.extend({ secret: webhookSecret }),
  },
  'PUT /api/webhooks/:id': {
    ...oneWebhook,
    summary: 'Change a webhook. A change from a chat format to `standard` makes a new secret.',
    body: webhookSettings,
    response: webhook.extend({ secret: webhookSecret.optional() }),
  },
  'POST /api/webhooks/:id/rotate-secret': {
    ...oneWebhook,
    summary: 'Make a new secret. For a day, messages are signed with the old one too.',
    response: webhook.extend({ secret: webhookSecret }),
  },
  'DELETE /api/webhooks/:id': { ...oneWebhook, summary: 'Remove a webhook', response: ok },
  'POST /api/webhooks/:id/test': { ...oneWebhook, summary: 'Send a test message', response: webhookDelivery },
  'GET /api/webhooks/:id/deliveries': {
    ...oneWebhook,
    summary: 'List deliveries, newest first',
    query: paging,
    response: listPage(webhookDelivery),
  },
  'POST /api/webhooks/:id/deliveries/:delivery/resend': {
    ...oneWebhook,
    summary: 'Send a message again now, under the same id',
    params: byId.extend({ delivery: id }),
    response: webhookDelivery,
  },
  'GET /api/backups': { summary: 'List backups', access: ADMINS, response: listPage(backup) },
  'POST /api/backups': { summary: 'Back up all stored data', access: ADMINS, response: backup },
  'GET /api/backups/:name': { ...oneBackup, summary: 'Download a backup', response: 'file' },
  'DELETE /api/backups/:name': { ...oneBackup, summary: 'Delete a backup', response: ok },
} satisfies RouteTable;
