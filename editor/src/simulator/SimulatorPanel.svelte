<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import StepBack from '@lucide/svelte/icons/step-back';
  import { isFinished, TOOLS, type Workflow } from '@statewright/engine/internal';
  import IconButton from '../edit/controls/IconButton.svelte';
  import Badge from '../ui/Badge.svelte';
  import { download } from '../ui/download.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import CallForm from './CallForm.svelte';
  import CheckRow from './CheckRow.svelte';
  import Moves from './Moves.svelte';
  import { exampleData, readData } from './steps.ts';
  import type { Trial } from './trial.svelte.ts';
  import Verdicts from './Verdicts.svelte';

  interface Props {
    trial: Trial;
    name: string;
    workflow: Workflow;
    tools: { name: string }[];
  }
  let { trial, name, workflow, tools }: Props = $props();
  const example = $derived(exampleData(workflow.definition.inputs));
  let inputs = $derived(example);

  const STATUS_TONES = {
    active: 'active',
    waiting: 'waiting',
    paused: 'neutral',
    completed: 'success',
    failed: 'danger',
    abandoned: 'neutral',
  } as const;
  const toolNames = $derived.by(() => {
    const listed = [...workflow.states.values()].flatMap(({ definition }) =>
      [definition.allowed_tools ?? [], definition.approve_tools ?? []].flat(),
    );
    const known = [...TOOLS.filter(({ kind }) => kind !== 'workflow'), ...tools].map((tool) => tool.name);
    return [...known, ...listed].filter((tool, at, all) => !tool.includes('*') && all.indexOf(tool) === at);
  });
</script>

{#if trial.now}
  {const { played, started, run, snapshot } = $derived(trial.now)}
  {const unstarted = $derived(started.verdict === 'refused' || (example && played.length === 0))}
  <div class="panel">
    <div class="stack padded">
      <div class="row">
        <h2 class="truncate" title="The current state">
          {[snapshot.subflow, snapshot.state].filter(Boolean).join(' / ')}
        </h2>
        {#if unstarted}<Badge>not started</Badge>{:else}<Badge tone={STATUS_TONES[run.status]} dot>
            {run.status}
          </Badge>{/if}
        <span class="grow"></span>
        {#if played.length > 0}
          <IconButton
            icon={StepBack}
            label="Step back"
            class="small"
            onclick={() => (trial.steps = trial.steps.slice(0, -1))}
          />
          <IconButton icon={RotateCcw} label="Start again" class="small" onclick={() => (trial.steps = [])} />
          <IconButton
            icon={Download}
            label="Export as a test"
            title="Export as a test for statewright simulate"
            class="small"
            onclick={() => download(`${name}.jsonl`, new Blob([trial.script]))}
          />
        {/if}
      </div>
      {#if started.verdict === 'refused' && !example}
        <p class="toned prose" data-tone="danger">{started.reason}</p>
      {:else if unstarted}
        <Form submit="Start" onsubmit={() => trial.take({ inputs: readData(inputs) ?? {} })}>
          <Field label="Inputs" hint="What a person would fill in, as JSON">
            <textarea class="mono" rows="3" bind:value={inputs}></textarea>
          </Field>
        </Form>
      {:else}
        {#if snapshot.instructions}<p
            class="instructions truncate-lines muted small prose"
            title={snapshot.instructions}
          >
            {snapshot.instructions}
          </p>{/if}
        {#if !isFinished(run)}<Moves {trial} {snapshot} pending={run.pending} />{/if}
        {#each snapshot.checks ?? [] as check (check.name)}
          <CheckRow {trial} {check} />
        {/each}
        <hr />
        <CallForm {trial} tools={toolNames} />
      {/if}
    </div>
    <Verdicts {played} />
  </div>
{/if}

<style>
  .panel {
    overflow-y: auto;
  }
  .instructions {
    --lines: 3;
  }
  hr {
    margin: 0.25rem 0;
    border: 0;
    border-top: 1px solid var(--border);
  }
</style>
