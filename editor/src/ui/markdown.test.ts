import { expect, it } from 'vitest';
import { renderMarkdown } from './markdown.ts';

it('shows raw HTML as text', () => {
  expect(renderMarkdown('<img src=x onerror=alert(1)> **bold**')).toBe(
    '<p>&lt;img src=x onerror=alert(1)&gt; <strong>bold</strong></p>\n',
  );
});

it('loads no image', () => {
  expect(renderMarkdown('![chart](https://example.com/a.png)')).not.toContain('<img');
});

it('makes no link that runs a script', () => {
  expect(renderMarkdown('[go](javascript:alert(1))')).not.toContain('<a');
});
