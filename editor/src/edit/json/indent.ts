import { Decoration, EditorView } from '@codemirror/view';

/** Lines up to this long fit the pane. */
const SHORT = 40;
const DEEPEST = 20;

/** A wrapped line goes on a little further in than it began, so that long instructions do not hide the nesting. */
export const hangingIndent = EditorView.decorations.compute(['doc'], ({ doc }) => {
  const wrapped = [];
  let from = 0;
  for (const text of doc.iterLines()) {
    const columns = Math.min(DEEPEST, text.length - text.trimStart().length) + 2;
    if (text.length > SHORT)
      wrapped.push(
        Decoration.line({ attributes: { style: `text-indent: ${columns}ch hanging` } }).range(from),
      );
    from += text.length + 1;
  }
  return Decoration.set(wrapped);
});
