import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

const chrome = {
  background: 'var(--surface-raised)',
  color: 'var(--text)',
  border: '1px solid var(--border-strong)',
  borderRadius: 'var(--radius)',
  fontSize: 'inherit',
};

const finding = (severity: string, colour: string) => ({
  [`.cm-diagnostic-${severity}`]: { borderLeft: `3px solid ${colour}` },
  [`.cm-lint-marker-${severity}`]: { content: 'normal', background: colour },
});

/** CodeMirror in the editor's tokens, which follow the theme by themselves. */
export const paneTheme = [
  EditorView.theme({
    '&': { height: '100%', fontSize: 'var(--text-sm)' },
    '&.cm-focused': { outline: 'none' },
    '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6' },
    '.cm-gutters': { background: 'var(--surface)', color: 'var(--text-muted)', border: 'none' },
    '.cm-activeLine, .cm-activeLineGutter': { background: 'color-mix(in srgb, var(--text) 4%, transparent)' },
    '.cm-cursor': { borderColor: 'var(--text)' },
    '.cm-selectionBackground': {
      background: 'color-mix(in srgb, var(--accent) 25%, transparent) !important',
    },
    '.cm-tooltip, .cm-button, .cm-textfield, .cm-foldPlaceholder': chrome,
    '.cm-tooltip': { maxWidth: '26rem', overflow: 'hidden', boxShadow: 'var(--shadow)' },
    '.cm-diagnostic': { padding: '0.4rem 0.6rem', marginLeft: '0' },
    '.cm-lint-marker': { width: '8px', height: '8px', margin: '3px 0 0 2px', borderRadius: '50%' },
    ...finding('error', 'var(--danger)'),
    ...finding('warning', 'var(--waiting-solid)'),
    ...finding('info', 'var(--text-muted)'),
    '.cm-panels': { background: 'var(--surface)', color: 'var(--text)', borderColor: 'var(--border)' },
    '.cm-panel.cm-search': {
      padding: '0.4rem 1.5rem 0.4rem 0.75rem',
      '& label': {
        display: 'inline-flex',
        alignItems: 'center',
        verticalAlign: 'middle',
        fontSize: 'inherit',
      },
      '& [name=close]': { top: '0.4rem', right: '0.6rem', color: 'inherit', fontSize: '1.1rem' },
    },
    '.cm-textfield': { minHeight: '0' },
    '.cm-searchMatch': { background: 'var(--waiting-soft)', outline: '1px solid var(--waiting-solid)' },
    '.cm-selectionMatch': { background: 'var(--hover)' },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: 'var(--accent)' },
      { tag: tags.string, color: 'var(--success)' },
      { tag: [tags.number, tags.bool, tags.null], color: 'var(--waiting)' },
      { tag: tags.punctuation, color: 'var(--text-muted)' },
    ]),
  ),
];
