<script lang="ts">
  import { UserAction } from '../ui/user-action.svelte.ts';
  import CallEffectsForm from './CallEffects.svelte';
  import { addEffects, getCallShape, buildCallStep, type CallEffects } from './steps.ts';
  import type { SimulatedRun } from './simulated-run.svelte.ts';

  let { simulated, tools }: { simulated: SimulatedRun; tools: string[] } = $props();
  const action = new UserAction();
  let tool = $state('Bash');
  let text = $state('');
  let lines = $state<number | null>(1);
  let fails = $state(false);
  const NO_EFFECTS: CallEffects = { files: '', weakens: '' };
  let effects = $state(NO_EFFECTS);

  const PROMPTS = {
    command: { label: 'Command', placeholder: 'npm test' },
    path: { label: 'File', placeholder: 'src/app.ts' },
    edit: { label: 'File', placeholder: 'src/app.ts' },
    json: { label: 'Arguments as JSON', placeholder: '{}' },
  };
  const shape = $derived(getCallShape(tool));
  const { label, placeholder } = $derived(PROMPTS[shape]);

  function send(event: SubmitEvent) {
    event.preventDefault();
    void action.run(() => {
      simulated.addStep(addEffects(buildCallStep(tool, text, { lines: lines ?? 1, fails }), effects));
      effects = NO_EFFECTS;
    });
  }
</script>

<form class="stack" aria-label="Tool call" onsubmit={send}>
  <h3>Try a tool call</h3>
  <div class="row">
    <select aria-label="Tool" bind:value={tool} onchange={() => ([text, effects] = ['', NO_EFFECTS])}>
      {#each tools as name (name)}<option>{name}</option>{/each}
    </select>
    <input
      class="grow mono"
      aria-label={label}
      {placeholder}
      required={shape !== 'json'}
      autocomplete="off"
      spellcheck="false"
      bind:value={text}
    />
  </div>
  {#if shape !== 'path'}<CallEffectsForm bind:effects isCommand={shape !== 'edit'} />{/if}
  <div class="row small">
    <label class="row"><input type="checkbox" bind:checked={fails} /> It fails if it runs</label>
    <span class="grow"></span>
    {#if shape === 'edit'}<label class="row">
        Lines <input class="lines" type="number" min="1" max="10000" bind:value={lines} />
      </label>{/if}
    <button class="btn small">Try call</button>
  </div>
  {#if action.error}<p class="small toned" data-tone="danger" role="alert">{action.error}</p>{/if}
</form>

<style>
  form {
    --gap: 0.4rem;
  }
  select {
    width: 6rem;
  }
  [type='checkbox'] {
    margin: 0;
  }
  .lines {
    width: 4rem;
    min-height: 1.625rem;
    padding-block: 0;
  }
</style>
