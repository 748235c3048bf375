<script lang="ts">
  import { now } from './clock.ts';
  import { duration } from './format.ts';

  let { at }: { at: string | number } = $props();
  const date = $derived(new Date(at));
  const age = $derived(now() - date.getTime());
</script>

<time class="nowrap" datetime={date.toISOString()} title={date.toLocaleString()}>
  {age < 60_000 ? 'just now' : `${duration(age)} ago`}
</time>
