import type { Webhook, WebhookEvent } from '@statewright/api';

export const EVENTS: Record<WebhookEvent, string> = {
  'approval.requested': 'An approval is requested',
  'approval.decided': 'An approval is decided',
  'run.finished': 'A run finishes',
};

export const FORMATS: Record<Webhook['format'], string> = {
  standard: 'Signed JSON',
  slack: 'Slack',
  discord: 'Discord',
};
