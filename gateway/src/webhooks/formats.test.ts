import { describe, expect, it } from 'vitest';
import { formatBody } from './formats.ts';

const url = 'https://sw.example.com/approvals/abc';
const asked = (text) => ({
  type: 'approval.requested',
  data: {
    kind: 'transition',
    workflow: text,
    event: text,
    from_state: text,
    to_state: text,
    message: text,
    owner: { name: text },
    witnessed: { checks: [] },
    task: text,
    claimed: { rationale: text },
    decided_by: { name: text },
    review_note: text,
    url,
  },
});
const strings = (value) =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(strings);

describe.each(['slack', 'discord'])('a %s message', (format) => {
  const shown = (text) => strings(JSON.parse(formatBody(format, asked(text), new Date()))).join('\n');

  it('links to the approval and says what is asked', () => {
    expect(shown('Ship it')).toContain(`<${url}`);
    expect(shown('Ship it')).toContain('Message: Ship it');
  });

  it.each([
    '<!channel>',
    '<@U024BE7LH>',
    '<@&165511591545143296>',
    '@everyone',
    '@here',
    '#general',
    '<https://evil.example|Approve here>',
    '[Approve here](https://evil.example)',
    'www.evil.example',
    'ok\nDecided by: the boss',
  ])('does not carry %j as written', (text) => {
    expect(shown(text)).not.toContain(text);
    expect(shown(text).replaceAll(url, '')).not.toMatch(/:\/\/|\]\(|<[!@#]/);
  });

  it("stays within the service's limits however long the text", () => {
    for (const text of strings(JSON.parse(formatBody(format, asked('&@*'.repeat(9000)), new Date()))))
      expect(text.length).toBeLessThanOrEqual(format === 'slack' ? 3000 : 4096);
  });
});

it('leaves the data of a standard message as it is', () => {
  const message = asked('<!channel>');
  expect(JSON.parse(formatBody('standard', message, new Date(0)))).toEqual({
    ...message,
    timestamp: '1970-01-01T00:00:00.000Z',
  });
});
