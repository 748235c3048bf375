<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import StepBack from '@lucide/svelte/icons/step-back';
  import { isFinished, TOOLS, type Workflow } from '@statewright/engine/internal';
  import IconButton from '../edit/controls/IconButton.svelte';
  import Badge from '../ui/Badge.svelte';
  import { downloadFile } from '../ui/download.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Notice from '../ui/Notice.svelte';
  import BetweenCalls from './BetweenCalls.svelte';
  import CallForm from './CallForm.svelte';
  import CheckRow from './CheckRow.svelte';
  import Moves from './Moves.svelte';
  import { formatExampleData, parseEventData } from './steps.ts';
  import type { SimulatedRun } from './simulated-run.svelte.ts';
  import Verdicts from './Verdicts.svelte';

  interface Props {
    simulated: SimulatedRun;
    name: string;
    workflow: Workflow;
    tools: { name: string }[];
  }
  let { simulated, name, workflow, tools }: Props = $props();
  const example = $derived(formatExampleData(workflow.definition.inputs));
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

{#if simulated.current}
  {const { played, started, run, snapshot } = $derived(simulated.current)}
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
            onclick={() => (simulated.steps = simulated.steps.slice(0, -1))}
          />
          <IconButton
            icon={RotateCcw}
            label="Start again"
            class="small"
            onclick={() => (simulated.steps = [])}
          />
          <IconButton
            icon={Download}
            label="Export as a test"
            title="Export as a test for statewright simulate"
            class="small"
            onclick={() => downloadFile(`${name}.jsonl`, new Blob([simulated.script]))}
          />
        {/if}
      </div>
      {#if started.verdict === 'refused' && !example}
        <p class="toned prose" data-tone="danger">{started.reason}</p>
      {:else if unstarted}
        <Form submit="Start" onsubmit={() => simulated.addStep({ inputs: parseEventData(inputs) ?? {} })}>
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
        {#if !isFinished(run)}<Moves {simulated} {snapshot} pending={run.pending} />{/if}
        {#each snapshot.checks ?? [] as check (check.name)}
          <CheckRow {simulated} {check} />
        {/each}
        {#if snapshot.concerns && !run.pending}<Notice tone="waiting">
            {snapshot.concerns.join(' ')}
          </Notice>{/if}
        <hr />
        <CallForm {simulated} tools={toolNames} />
        {#if snapshot.checks || run.checkouts?.[0]?.files.length}<BetweenCalls {simulated} />{/if}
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
