import type { ApprovalRequest, RunSummary, Webhook } from '@statewright/api';
import { summarizeFiles } from '@statewright/api/evidence-text';
import { formatTestCounts } from '@statewright/engine/internal';

export type WebhookMessage =
  | { type: 'approval.requested' | 'approval.decided'; data: ApprovalRequest }
  | { type: 'run.finished'; data: RunSummary & { url: string } }
  | { type: 'webhook.test'; data: { url: string } };

/** `title` and `url` are ours. Anything in `details` may have been written by an agent. */
interface ChatCard {
  title: string;
  details: [label: string, text: string | null | undefined][];
  url: string;
}

const MAX_DETAIL = 300;

function describeRequest({ kind, from_state, event, to_state, call, leave }: ApprovalRequest): string {
  if (kind === 'transition') return `${event}, from ${from_state} to ${to_state}`;
  return kind === 'tool' ? `call ${call?.summary}` : `${leave} the run in ${from_state}`;
}

const describeChecks = ({ witnessed }: ApprovalRequest): string =>
  witnessed.checks
    .filter(({ current }) => current)
    .map(
      ({ name, result, counts }) =>
        `${name} ${result === 'pass' ? 'passed' : 'failed'}${counts ? ` (${formatTestCounts(counts)})` : ''}`,
    )
    .join('; ');

function toChatCard({ type, data }: WebhookMessage): ChatCard {
  const { url } = data;
  switch (type) {
    case 'webhook.test':
      return { title: 'Statewright can reach this channel', details: [], url };
    case 'run.finished':
      return {
        title: `Run ${data.status}`,
        details: [
          ['Workflow', data.workflow],
          ['State', data.state],
          ['Owner', data.owner.name],
          ['Task', data.task],
        ],
        url,
      };
    case 'approval.requested':
    case 'approval.decided':
      return {
        title: type === 'approval.requested' ? 'Approval needed' : `Request ${data.status}`,
        details: [
          ['Workflow', data.workflow],
          ['Request', describeRequest(data)],
          ['Task', data.task],
          ['Message', data.message],
          ['Change', data.witnessed.changes && summarizeFiles(data.witnessed.changes)],
          ['Checks', describeChecks(data)],
          ['Agent of', data.owner.name],
          ['The agent says', typeof data.claimed.rationale === 'string' ? data.claimed.rationale : null],
          ['Decided by', data.decided_by?.name],
          ['Note', data.review_note],
        ],
        url,
      };
  }
}

/** One short line in which no chat service finds a mention or a link. A zero-width space breaks each up. */
function escapeChatText(text: string): string {
  const characters = [...text.slice(0, 4 * MAX_DETAIL).replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')];
  const line = characters.slice(0, MAX_DETAIL).join('') + (characters.length > MAX_DETAIL ? '…' : '');
  return line
    .replaceAll('<', '‹')
    .replaceAll('>', '›')
    .replace(/[@#\]]|:(?=\/)|\.(?=\p{L})/gu, '$&\u200b');
}

const formatDetails = ({ details }: ChatCard): string[] =>
  details.flatMap(([label, text]) => (text ? [`${label}: ${escapeChatText(text)}`] : []));

function formatForSlack(card: ChatCard): object {
  const lines = formatDetails(card).join('\n').replaceAll('&', '&amp;').slice(0, 3000);
  const heading = `*${card.title}*  <${card.url}|Open in Statewright>`;
  return {
    text: heading,
    unfurl_links: false,
    blocks: [
      { type: 'section', text: { type: 'mrkdwn', text: heading, verbatim: true } },
      ...(lines ? [{ type: 'section', text: { type: 'plain_text', text: lines, emoji: false } }] : []),
    ],
  };
}

function formatForDiscord(card: ChatCard): object {
  const lines = formatDetails(card).map((line) => line.replace(/[\\*_~`|[\]]/g, '\\$&'));
  return {
    content: `**${card.title}** <${card.url}>`,
    embeds: lines.length > 0 ? [{ description: lines.join('\n').slice(0, 4096) }] : [],
    allowed_mentions: { parse: [] },
  };
}

export function formatBody(format: Webhook['format'], message: WebhookMessage, at: Date): string {
  if (format === 'standard')
    return JSON.stringify({ type: message.type, timestamp: at.toISOString(), data: message.data });
  return JSON.stringify({ slack: formatForSlack, discord: formatForDiscord }[format](toChatCard(message)));
}
