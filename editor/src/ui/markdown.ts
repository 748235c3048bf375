import MarkdownIt, { type StateInline } from 'markdown-it';
import temml from 'temml';

/** `$$…$$`, `\[…\]`, `\(…\)`, and `$…$` by Pandoc's rule, under which "$5 and $6" is no formula. */
const FORMULA = /\$\$([^$]+)\$\$|\\\[([^]+?)\\\]|\\\(([^]+?)\\\)|\$(?!\s)((?:\\.|[^$\\\n])+)(?<!\s)\$(?!\d)/y;

/** Marks that Markdown would swallow as emphasis: in `2*3*4`, `src/*.ts` and `__init__`. */
const LITERAL_MARKS =
  /(?<=[\p{sc=Latin}\p{sc=Greek}\p{N})\]%])\*+(?=[\p{sc=Latin}\p{sc=Greek}\p{N}([√]|[-.]\d)|(?<=\/)\*+|\*+(?=\/|\.[a-z])|__+/uy;

function matchHere(pattern: RegExp, { src, pos, posMax }: StateInline): RegExpExecArray | undefined {
  pattern.lastIndex = pos;
  const match = pattern.exec(src);
  return match && pattern.lastIndex <= posMax ? match : undefined;
}

function renderFormula([source, dollars, brackets, ...inline]: RegExpExecArray): string {
  const display = dollars ?? brackets;
  try {
    return temml.renderToString(display ?? inline.join(''), { displayMode: !!display, throwOnError: true });
  } catch {
    return markdown.utils.escapeHtml(source);
  }
}

// Raw HTML stays text, and an image becomes a link, since loading it would tell its host about the reader.
const markdown = new MarkdownIt({ html: false }).disable('image');

markdown.inline.ruler.before('escape', 'formula', (state, silent) => {
  const match = matchHere(FORMULA, state);
  if (!match) return false;
  if (!silent) state.push('html_inline', '', 0).content = renderFormula(match);
  state.pos += match[0].length;
  return true;
});

markdown.inline.ruler.before('emphasis', 'literal_marks', (state, silent) => {
  const [marks] = matchHere(LITERAL_MARKS, state) ?? [];
  if (!marks) return false;
  if (!silent) state.pending += marks;
  state.pos += marks.length;
  return true;
});

export const renderMarkdown = (text: string): string => markdown.render(text);
