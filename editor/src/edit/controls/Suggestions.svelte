<script lang="ts">
  import { getEditor } from '../editor.svelte.ts';
  import type { NameKind } from '../forms/form.ts';
  import { listNames } from '../forms/names.ts';

  let { id, of }: { id: string; of: NameKind } = $props();
  const { draft, catalog } = getEditor();
</script>

<datalist {id}>
  {#each listNames(of, draft.definition, catalog) as name (name)}<option value={name}></option>{/each}
</datalist>
