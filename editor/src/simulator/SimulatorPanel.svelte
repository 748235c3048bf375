<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import StepBack from '@lucide/svelte/icons/step-back';
  import { isFinished, TOOLS, type Workflow } from '@statewright/engine';
  import Badge from '../ui/Badge.svelte';
  import { download } from '../ui/download.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import CallForm from './CallForm.svelte';
  import Moves from './Moves.svelte';
  import { exampleData, readData, stepText, VERDICTS } from './steps.ts';
  import type { Trial } from './trial.svelte.ts';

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
  <div class="panel">
    <div class="stack padded">
      <div class="row">
        <h2 class="truncate" title="The current state">
          {[snapshot.subflow, snapshot.state].filter(Boolean).join(' / ')}
        </h2>
        <Badge tone={STATUS_TONES[run.status]} dot>{run.status}</Badge>
        <span class="grow"></span>
        {#if played.length > 0}
          <button
            class="btn ghost icon small"
            aria-label="Step back"
            title="Step back"
            onclick={() => (trial.steps = trial.steps.slice(0, -1))}
          >
            <StepBack />
          </button>
          <button
            class="btn ghost icon small"
            aria-label="Start again"
            title="Start again"
            onclick={() => (trial.steps = [])}
          >
            <RotateCcw />
          </button>
          <button
            class="btn ghost icon small"
            aria-label="Export as a test"
            title="Export as a test for statewright simulate"
            onclick={() => download(`${name}.jsonl`, new Blob([trial.script]))}
          >
            <Download />
          </button>
        {/if}
      </div>
      {#if started.verdict === 'refused' && !example}
        <p class="toned prose" data-tone="danger">{started.reason}</p>
      {:else if started.verdict === 'refused' || (example && played.length === 0)}
        <Form submit="Start" onsubmit={() => trial.take({ inputs: readData(inputs) ?? {} })}>
          <Field label="Inputs" hint="What a person would fill in, as JSON">
            <textarea class="mono" rows="3" bind:value={inputs}></textarea>
          </Field>
        </Form>
      {:else}
        {#if snapshot.instructions}<p class="instructions muted small prose" title={snapshot.instructions}>
            {snapshot.instructions}
          </p>{/if}
        {#if !isFinished(run)}<Moves {trial} {snapshot} pending={run.pending} />{/if}
        {#each snapshot.checks ?? [] as check (check.name)}
          {const command = $derived(check.commands[0])}
          <div class="row small">
            <span class="truncate">Check <strong>{check.name}</strong></span>
            <Badge tone={check.result ? (check.result === 'pass' ? 'success' : 'danger') : 'neutral'}>
              {check.result ?? 'not seen'}
            </Badge>
            <span class="grow"></span>
            <button
              class="btn small"
              title={command}
              onclick={() => trial.take({ tool: 'Bash', input: { command } })}
            >
              Pass it
            </button>
            <button
              class="btn small"
              title={command}
              onclick={() => trial.take({ tool: 'Bash', input: { command }, exit_code: 1 })}
            >
              Fail it
            </button>
          </div>
        {/each}
        <hr />
        <CallForm {trial} tools={toolNames} />
      {/if}
    </div>
    <ol class="plain" aria-label="Verdicts, newest first" aria-live="polite">
      {#each [...played.entries()].reverse() as [index, { step, result }] (index)}
        {const { word, tone } = $derived(VERDICTS[result.verdict])}
        <li>
          <Badge {tone}>{word}</Badge>
          <span class="mono prose">
            {stepText(step).trim()}{result.verdict === 'moved' ? ` → ${result.state}` : ''}
          </span>
          {#each [result.reason ?? [], result.notes ?? []].flat() as remark, at (at)}<p
              class="muted small prose"
            >
              {remark}
            </p>{/each}
        </li>
      {:else}
        <li>
          <p class="muted small">
            Send an event or try a call to see the engine's verdict. Nothing is run or stored, and the steps
            are judged again when you edit the workflow.
          </p>
        </li>
      {/each}
    </ol>
  </div>
{/if}

<style>
  .panel {
    overflow-y: auto;
  }
  .instructions {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
  }
  hr {
    margin: 0.25rem 0;
    border: 0;
    border-top: 1px solid var(--border);
  }
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: baseline;
    gap: 0.3rem 0.5rem;
    padding: 0.6rem 1.125rem;
    border-top: 1px solid var(--border);
  }
  li p {
    grid-column: 1 / -1;
  }
</style>
