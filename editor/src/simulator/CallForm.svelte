<script lang="ts">
  import { Task } from '../ui/task.svelte.ts';
  import { callShape, callStep } from './steps.ts';
  import type { Trial } from './trial.svelte.ts';

  let { trial, tools }: { trial: Trial; tools: string[] } = $props();
  const task = new Task();
  let tool = $state('Bash');
  let text = $state('');
  let lines = $state<number | null>(1);
  let fails = $state(false);

  const PROMPTS = {
    command: { label: 'Command', placeholder: 'npm test' },
    path: { label: 'File', placeholder: 'src/app.ts' },
    edit: { label: 'File', placeholder: 'src/app.ts' },
    json: { label: 'Arguments as JSON', placeholder: '{}' },
  };
  const shape = $derived(callShape(tool));
  const { label, placeholder } = $derived(PROMPTS[shape]);

  function send(event: SubmitEvent) {
    event.preventDefault();
    void task.run(() => trial.take(callStep(tool, text, { lines: lines ?? 1, fails })));
  }
</script>

<form class="stack" aria-label="Tool call" onsubmit={send}>
  <h3>Try a tool call</h3>
  <div class="row">
    <select aria-label="Tool" bind:value={tool} onchange={() => (text = '')}>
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
  <div class="row small">
    <label class="row"><input type="checkbox" bind:checked={fails} /> It fails if it runs</label>
    <span class="grow"></span>
    {#if shape === 'edit'}<label class="row">
        Lines <input class="lines" type="number" min="1" max="10000" bind:value={lines} />
      </label>{/if}
    <button class="btn small">Try call</button>
  </div>
  {#if task.error}<p class="small toned" data-tone="danger" role="alert">{task.error}</p>{/if}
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
