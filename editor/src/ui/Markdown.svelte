<script lang="ts">
  import { renderMarkdown } from './markdown.ts';

  let { text }: { text: string } = $props();
</script>

<!-- eslint-disable-next-line svelte/no-at-html-tags -- the renderer escapes all markup in its input -->
<div>{@html renderMarkdown(text)}</div>

<style>
  div {
    line-height: 1.6;
    overflow-wrap: anywhere;
  }
  div :global {
    > * {
      margin-block: 0;
    }
    > * + * {
      margin-top: 0.75rem;
    }
    h1 {
      font-size: 1.125rem;
    }
    ul,
    ol {
      padding-left: 1.375rem;
    }
    a {
      text-decoration: underline;
    }
    math[display='block'] {
      padding-block: 0.375rem;
      overflow-x: auto;
    }

    blockquote {
      margin-inline: 0;
      padding-left: 0.75rem;
      border-left: 3px solid var(--border-strong);
      color: var(--text-muted);
    }
    table {
      display: block;
      overflow-x: auto;
      overflow-wrap: normal;
    }
    th,
    td {
      vertical-align: top;
      padding: 0.375rem 0.75rem 0.375rem 0;
    }
    hr {
      border: 0;
      border-top: 1px solid var(--border);
    }
  }
</style>
