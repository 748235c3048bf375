<!-- @component What a run has for the person who started it: a question, its own page, or its result. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import type { RunDetail } from '@statewright/api';
  import type { Workflow } from '@statewright/engine/internal';
  import IconButton from '../edit/controls/IconButton.svelte';
  import { downloadFile } from '../ui/download.ts';
  import { formatLabel, formatValue } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import Sandbox from '../ui/Sandbox.svelte';
  import { theme } from '../ui/theme.svelte.ts';
  import Question from './Question.svelte';
  import ResultFile from './ResultFile.svelte';
  import { collectResults, type RunResults } from './results.ts';
  import ResultValue from './ResultValue.svelte';

  let { run, workflow }: { run: RunDetail; workflow: Workflow } = $props();

  const { fields, files, missingFiles } = $derived(collectResults(run, workflow));
  const EXTENSIONS = { markdown: 'md', html: 'html', text: 'txt' };

  const save = ({ name, value, format }: RunResults['fields'][number]) =>
    downloadFile(
      `${name}.${typeof value === 'object' ? 'json' : EXTENSIONS[format]}`,
      new Blob([formatValue(value)]),
    );
  const message = $derived.by(() => {
    const { id, workflow, state, status, model, context } = run;
    return {
      type: 'statewright',
      theme: theme.current,
      run: { id, workflow, state, status, model, context },
    };
  });
</script>

<div class="outcome stack">
  {#if run.waiting_for === 'answer' && run.snapshot.question}
    {#key run.transitions}<Question {run} {workflow} text={run.snapshot.question.text} />{/key}
  {/if}
  {#if run.finished_at && (fields.length + files.length > 0 || (missingFiles.length > 0 && run.status === 'completed'))}
    <section class="card padded stack" aria-label="Result">
      <h2>Result</h2>
      {#if run.model === 'echo'}
        <Notice tone="accent">echo made this. It is no real model, so these are placeholders.</Notice>
      {/if}
      {#each fields as field, index (index)}
        {const { name, value, format } = $derived(field)}
        <div class="row">
          <h3 class="muted">{formatLabel(name)}</h3>
          <IconButton icon={Download} label="Download {name}" class="small" onclick={() => save(field)} />
        </div>
        <ResultValue {value} {format} title={formatLabel(name)} />
      {/each}
      {#each files as file (file.id)}<ResultFile runId={run.id} {file} />{/each}
      {#if missingFiles.length > 0}
        <p class="muted prose">
          {run.model === 'echo'
            ? 'echo writes no files, so there is none to download.'
            : `The run did not leave ${missingFiles.join(', ')}.`}
        </p>
      {/if}
    </section>
  {/if}
  {#if workflow.meta.page}
    <Sandbox title="The workflow's own page" html={workflow.meta.page} {message} />
  {/if}
</div>

<style>
  .outcome {
    flex: none;
    padding: 0.75rem 1rem;
    border-bottom: 1px solid var(--border);
  }
  .outcome:not(:has(> :global(*))) {
    display: none;
  }
  @media (width >= 75em) {
    .outcome {
      flex: 2;
      overflow: auto;
      border-right: 1px solid var(--border);
      border-bottom: 0;
    }
  }
  h3 {
    margin-bottom: -0.5rem;
  }
</style>
