<script lang="ts">
  import type { Component } from 'svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';

  let {
    icon: Icon,
    label,
    class: more,
    ...rest
  }: HTMLButtonAttributes & { icon: Component; label: string } = $props();
</script>

<button type="button" class={['btn ghost icon', more]} aria-label={label} title={label} {...rest}>
  <Icon />
</button>
