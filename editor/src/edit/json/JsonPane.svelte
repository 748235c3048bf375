<!-- @component The definition as text. A change on either side shows on the other. -->
<script lang="ts">
  import { json } from '@codemirror/lang-json';
  import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
  import { Transaction } from '@codemirror/state';
  import { EditorView, type ViewUpdate } from '@codemirror/view';
  import { basicSetup } from 'codemirror';
  import { untrack } from 'svelte';
  import { formatJson, isSameJson } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';
  import { hangingIndent } from './indent.ts';
  import { paneTheme } from './theme.ts';
  import { parsePane, findSmallestChange, type PaneProblem } from './read.ts';

  const editor = getEditor();
  const { draft } = editor;
  let view = $state.raw<EditorView>();
  let text = $state(draft.invalidJson ?? formatJson(draft.source));
  const reading = $derived(parsePane(text));

  function typed(update: ViewUpdate) {
    if (!update.docChanged) return;
    text = update.state.doc.toString();
    if (update.transactions.some((transaction) => transaction.annotation(Transaction.remote))) return;
    if (reading.problems) draft.setInvalidJson(text);
    else
      draft.changeSource(
        isSameJson(reading.definition, draft.source) ? draft.source : reading.definition,
        view,
      );
  }

  function mount(parent: HTMLElement) {
    const attributes = EditorView.contentAttributes.of({ 'aria-label': 'Workflow JSON', tabindex: '0' });
    const extensions = [
      basicSetup,
      json(),
      paneTheme,
      lintGutter(),
      attributes,
      EditorView.lineWrapping,
      hangingIndent,
      EditorView.updateListener.of(typed),
    ];
    const made = new EditorView({ parent, doc: untrack(() => text), extensions });
    view = made;
    return () => made.destroy();
  }

  const lineIn = ({ state: { doc } }: EditorView, number = 1) => doc.line(Math.min(number, doc.lines));

  $effect(() => {
    const { source: definition, invalidJson: unreadable } = draft;
    if (!view || unreadable !== undefined) return;
    untrack(() => {
      if (!reading.problems && isSameJson(reading.definition, definition)) return;
      view?.dispatch({
        changes: findSmallestChange(text, formatJson(definition)),
        annotations: Transaction.remote.of(true),
      });
    });
  });

  $effect(() => {
    const [pane, read] = [view, reading];
    if (!pane) return;
    const problems: PaneProblem[] =
      read.problems ??
      editor.findings.map((finding) => ({ ...finding, line: read.lineOf(finding.segments) }));
    const diagnostics = problems.map(({ severity, message, hint, line }): Diagnostic => {
      const { to, text: content } = lineIn(pane, line);
      return {
        from: to - content.trimStart().length,
        to,
        severity: severity === 'notice' ? 'info' : severity,
        message: `${message} ${hint}`,
      };
    });
    pane.dispatch(setDiagnostics(pane.state, diagnostics));
  });

  $effect(() => {
    const [pane, { selection, shownFinding: shown }] = [view, editor];
    const path =
      shown?.segments ??
      (selection && [
        'states',
        selection.state,
        ...(selection.event === undefined ? [] : ['on', selection.event]),
      ]);
    untrack(() => {
      if (!pane || !path || pane.hasFocus || reading.problems) return;
      const { from } = lineIn(pane, reading.lineOf(path));
      pane.dispatch({
        selection: { anchor: from },
        effects: EditorView.scrollIntoView(from, { y: 'center' }),
      });
    });
  });
</script>

<div class="pane">
  <div class="text" {@attach mount}></div>
  {#each reading.problems?.slice(0, 1) ?? [] as { line, message, hint }, index (index)}
    <p class="small" data-tone="danger" role="status">Line {line ?? 1}: {message} {hint}</p>
  {/each}
</div>

<style>
  .pane {
    display: grid;
    grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
    isolation: isolate;
  }
  p {
    padding: 0.5rem 1rem;
    background: var(--tone-soft);
    color: var(--tone);
  }
</style>
