<script lang="ts">
  import { getEditor } from '../editor.svelte.ts';
  import type { Names } from '../forms/form.ts';
  import { namesOf } from '../forms/names.ts';

  let { id, of }: { id: string; of: Names } = $props();
  const { draft, catalog } = getEditor();
</script>

<datalist {id}>
  {#each namesOf(of, draft.definition, catalog) as name (name)}<option value={name}></option>{/each}
</datalist>
