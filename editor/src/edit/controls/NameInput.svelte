<!-- @component Renames an entry of the object at `path`, on Enter or on leaving the field. -->
<script lang="ts">
  import { getAtPath, type JsonPath } from '../../canvas/json.ts';
  import { getEditor } from '../editor.svelte.ts';

  interface Props {
    path: JsonPath;
    name: string;
    label: string;
    /** Takes the focus, with the name selected. */
    offered?: boolean;
  }
  let { path, name, label, offered = false }: Props = $props();
  const editor = getEditor();
  let typed = $derived(name);

  const wanted = $derived(typed.trim());
  const problem = $derived.by(() => {
    if (typed === name || wanted === name) return undefined;
    if (!wanted) return 'A name cannot be empty.';
    return getAtPath(editor.draft.definition, ...path, wanted) === undefined
      ? undefined
      : 'That name is taken.';
  });

  function commit() {
    if (!problem && typed !== name && wanted !== name) editor.rename(path, name, wanted);
  }

  function press(event: KeyboardEvent) {
    if (event.key === 'Enter' && !event.isComposing) commit();
    if (event.key === 'Escape') typed = name;
  }

  function offer(input: HTMLInputElement) {
    if (!offered) return;
    input.focus();
    input.select();
  }
</script>

<div class="grow">
  <input
    bind:value={typed}
    {@attach offer}
    aria-label={label}
    aria-invalid={!!problem}
    data-untouched={typed === name || undefined}
    autocomplete="off"
    spellcheck="false"
    onchange={commit}
    onkeydown={press}
  />
  {#if problem}<p class="small toned" data-tone="danger" role="alert">{problem}</p>{/if}
</div>

<style>
  input {
    width: 100%;
    font-weight: 600;
  }
</style>
