<!-- @component Draws only the rows in sight. It follows new rows for as long as the reader stays at the end. -->
<script lang="ts" generics="T">
  import type { Snippet } from 'svelte';

  interface Props {
    label: string;
    items: T[];
    rowHeight: number;
    /** The index of a row to keep in sight. */
    reveal?: number;
    /** The list is one stop for the keyboard, since a row's element is not kept. */
    onkeydown: (event: KeyboardEvent & { currentTarget: HTMLElement }) => void;
    children: Snippet<[T]>;
  }
  let { label, items, rowHeight, reveal, onkeydown, children }: Props = $props();

  const SPARE_ROWS = 4;
  let top = $state(0);
  let height = $state(0);
  let atEnd = true;

  const first = $derived(Math.max(0, Math.floor(top / rowHeight) - SPARE_ROWS));
  const slots = $derived(Math.ceil(height / rowHeight) + 2 * SPARE_ROWS);
  const shown = $derived(items.slice(first, first + slots));

  function track({ currentTarget: list }: { currentTarget: HTMLElement }) {
    // Only the reader scrolls up; rows that arrive before this event move the end, not the list.
    atEnd = list.scrollTop + height >= list.scrollHeight - rowHeight || (atEnd && list.scrollTop >= top);
    top = list.scrollTop;
  }

  function follow(list: HTMLElement) {
    const end = items.length * rowHeight - height;
    if (reveal === undefined && atEnd) list.scrollTop = end;
  }

  function show(list: HTMLElement) {
    atEnd = reveal === undefined;
    if (reveal === undefined) return list.scrollTo({ top: list.scrollHeight });
    const start = reveal * rowHeight;
    list.scrollTop = Math.min(start, Math.max(list.scrollTop, start + rowHeight - height));
    // The scroll event would come a frame late.
    top = list.scrollTop;
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions (a listbox may hold no buttons) -->
<div
  role="group"
  aria-label="{label}: use the arrow keys"
  tabindex="0"
  {onkeydown}
  bind:clientHeight={height}
  onscroll={track}
  {@attach follow}
  {@attach show}
>
  <ol class="plain" aria-label={label} style:height="{items.length * rowHeight}px">
    <!-- A row that leaves on one side is used again on the other. -->
    {#each shown as item, index ((first + index) % slots)}
      <li
        aria-posinset={first + index + 1}
        aria-setsize={items.length}
        style:top="{(first + index) * rowHeight}px"
        style:height="{rowHeight}px"
      >
        {@render children(item)}
      </li>
    {/each}
  </ol>
</div>

<style>
  div {
    flex: 1;
    overflow-y: auto;
    contain: strict;
    outline-offset: -2px;
  }
  /* Under the list's focus ring. */
  ol {
    position: relative;
    z-index: -1;
  }
  li {
    position: absolute;
    inset-inline: 0;
  }
</style>
