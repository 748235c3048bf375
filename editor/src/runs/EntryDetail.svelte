<!-- @component The whole of what a timeline row cuts short. -->
<script lang="ts">
  import type { LogEntry } from '@statewright/api';
  import Fields from '../ui/Fields.svelte';
  import { rowsOf } from './rows.ts';

  let { entry }: { entry: LogEntry } = $props();

  const command = $derived(
    entry.kind === 'step' && entry.input.type === 'action' ? entry.input.action.command : undefined,
  );
  const fields = $derived.by(() => {
    if (entry.kind === 'runner') return Object.assign({}, ...entry.runner);
    const { input, outcome, captured } = entry;
    const action = input.type === 'action' ? input.action : undefined;
    return {
      Tool: action?.tool,
      Files: action?.edits?.map(({ effect, path }) => `${effect} ${path}`).join('\n') ?? action?.read?.path,
      What: action
        ? undefined
        : rowsOf(entry)
            .map(({ title, detail }) => (detail && !('rule' in outcome) ? `${title}: ${detail}` : title))
            .join('\n') || input.type,
      State: entry.state,
      Rule: 'rule' in outcome ? outcome.rule : undefined,
      Reason:
        'reason' in outcome
          ? outcome.reason
          : outcome.verdict === 'allow'
            ? outcome.observed?.reason
            : undefined,
      Told: ('notes' in outcome && outcome.notes.join('\n')) || undefined,
      Data: input.type === 'transition' ? input.data : undefined,
      Input: captured?.input,
      Output: captured?.output,
    };
  });
</script>

{#if command}<pre>{command}</pre>{/if}
<Fields values={fields} />
