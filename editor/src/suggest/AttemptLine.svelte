<script lang="ts">
  import { paths } from '../shell/paths.ts';
  import { pluralize } from '../ui/format.ts';
  import type { AttemptGroup } from './refusals.ts';

  let { group }: { group: AttemptGroup } = $props();
  const { subject, state: where, refusal, attempts } = $derived(group);
  const [latest] = $derived(attempts);
</script>

<div class="grow">
  <div class="mono truncate-lines" style:--lines="3">{subject}</div>
  <p class="muted small" style:overflow-wrap="anywhere">
    {#if latest}<a href={paths.runEvent(latest.run, latest.seq)}>{pluralize(attempts.length, 'time')}</a>{/if} in
    {where}{#if refusal}, by <code title={refusal.reason}>{refusal.rule}</code>{/if}
  </p>
</div>
