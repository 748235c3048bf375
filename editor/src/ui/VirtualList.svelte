<!-- @component Draws only the rows in sight. It follows new rows for as long as the reader stays at the end. -->
<script lang="ts" generics="T">
  import { untrack, type Snippet } from 'svelte';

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

  /** Drawn beyond each end while the reader scrolls, so that no gap shows. */
  const SPARE_ROWS = 4;
  let height = $state(0);
  /** `firstKey` is the key of the first row that is drawn. */
  let view = $state.raw({ top: 0, first: 0, spare: 0, firstKey: 0 });
  let atEnd = true;

  const inSight = $derived(Math.ceil(height / rowHeight) + 1);
  const slots = $derived(inSight + 2 * SPARE_ROWS);
  const shown = $derived(items.slice(view.first, view.first + inSight + 2 * view.spare));

  /** A row that stays in sight keeps its element. After a jump, every element takes a new row where it is. */
  function moveTo(top: number, spare: number) {
    const first = Math.max(0, Math.floor(top / rowHeight) - spare);
    const shift = Math.abs(first - view.first) < inSight ? first - view.first : 0;
    view = { top, first, spare, firstKey: (view.firstKey + shift + slots) % slots };
  }

  function track({ currentTarget: list }: { currentTarget: HTMLElement }) {
    const top = list.scrollTop;
    // Only the reader scrolls up; rows that arrive before this event move the end, not the list.
    atEnd = top + height >= list.scrollHeight - rowHeight || (atEnd && top >= view.top);
    if (Math.abs(top - view.top) >= 1) moveTo(top, SPARE_ROWS);
  }

  function follow(list: HTMLElement) {
    const end = items.length * rowHeight - height;
    if (reveal === undefined && atEnd) list.scrollTop = end;
  }

  // The rows are chosen before the list is scrolled, so that the page is laid out once.
  $effect.pre(() => {
    if (reveal === undefined) return;
    const start = reveal * rowHeight;
    const least = start + rowHeight - height;
    untrack(() => moveTo(Math.min(start, Math.max(view.top, least)), 0));
  });

  function show(list: HTMLElement) {
    atEnd = reveal === undefined;
    if (reveal === undefined) list.scrollTop = list.scrollHeight;
    // Scrolling lays the page out, so it waits for the page's other changes.
    else if (height > 0) queueMicrotask(() => (list.scrollTop = view.top));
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
  <ol
    class="plain"
    aria-label={label}
    style:height="{items.length * rowHeight}px"
    style:padding-top="{view.first * rowHeight}px"
  >
    <!-- A row that leaves on one side is used again on the other. -->
    {#each shown as item, index ((view.firstKey + index) % slots)}
      <li aria-posinset={view.first + index + 1} aria-setsize={items.length} style:height="{rowHeight}px">
        {@render children(item)}
      </li>
    {/each}
  </ol>
</div>

<style>
  div {
    flex: 1;
    overflow-y: auto;
    overflow-anchor: none;
    contain: strict;
    outline-offset: -2px;
  }
  /* Under the list's focus ring. */
  ol {
    position: relative;
    z-index: -1;
    contain: size layout;
  }
</style>
