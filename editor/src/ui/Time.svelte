<script lang="ts">
  import { getReactiveTime } from './clock.ts';
  import { formatDuration } from './format.ts';

  let { at }: { at: string | number } = $props();
  const date = $derived(new Date(at));
  const age = $derived(getReactiveTime() - date.getTime());
</script>

<time class="nowrap" datetime={date.toISOString()} title={date.toLocaleString()}>
  {age < 60_000 ? 'just now' : `${formatDuration(age)} ago`}
</time>
