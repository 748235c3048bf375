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

it.each([
  '2*3*4 = 24',
  '(a+b)*(c)*d',
  '2**3 + 4**5',
  'src/*.ts and lib/*.js',
  '__init__.py',
  'From $5 to $6',
])('keeps every character of %s', (text) => expect(renderMarkdown(text)).toBe(`<p>${text}</p>\n`));

it('still emphasises', () =>
  expect(renderMarkdown('**2*3** is *six*.')).toBe('<p><strong>2*3</strong> is <em>six</em>.</p>\n'));

it.each(['$\\frac{a_1}{b_2}$', '$$\n\\frac{1}{2}\n$$', '\\(\\frac12\\)', '\\[\\frac12\\]'])(
  'sets the formula %s',
  (text) => expect(renderMarkdown(text)).toContain('<mfrac'),
);

it.each([
  '$\\nope <img src=x>$',
  '$\\text{<img src=x>}$',
  '$\\href{https://example.com}{x}$',
  '$\\includegraphics{x}$',
])('makes no markup or link of %s', (text) => expect(renderMarkdown(text)).not.toMatch(/<img|href=|<mglyph/));
