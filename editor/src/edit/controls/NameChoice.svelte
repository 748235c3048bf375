<script lang="ts">
  import { getEditor } from '../editor.svelte.ts';
  import { listNames } from '../forms/names.ts';
  import Choice from './Choice.svelte';
  import type { ControlProps } from './props.ts';

  let { control, ...props }: Omit<ControlProps<'name'>, 'path'> = $props();
  const { draft, catalog } = getEditor();
  const options = $derived(
    listNames(control.of, draft.definition, catalog).map((name) => [name, name] as const),
  );
</script>

<Choice control={{ type: 'choice', options, blank: control.blank }} {...props} />
