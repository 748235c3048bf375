<script lang="ts">
  import type { IssuedApiKey } from '@statewright/api';
  import { Resource } from '../shell/resource.svelte.ts';
  import { api } from '../shell/session.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import CopyText from '../ui/CopyText.svelte';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Page from '../ui/Page.svelte';
  import { formatClientCommand, formatSetupCommand } from './commands.ts';
  import { hostName, HOSTS } from './hosts.ts';
  import ConnectStep from './ConnectStep.svelte';

  let name = $state('My computer');
  let host = $state('');
  let issued = $state.raw<IssuedApiKey>();

  const key = new Resource(
    async () => issued && api.request('GET /api/keys/:id', { params: { id: issued.id } }),
    (event) => event.type === 'key' && event.id === issued?.id,
  );
  const heard = $derived(!!key.value?.last_hook_at);
  const heardFrom = $derived(hostName(key.value?.last_host ?? 'Your agent'));

  async function makeKey() {
    issued = await api.request('POST /api/keys', { body: { name, role: 'agent' } });
  }
</script>

<Page
  title="Connect an agent"
  lead="Once connected, each of your agent's tool calls is checked before it runs."
  narrow
>
  {#snippet actions()}
    {#if !heard}<a class="btn ghost" href="/workflows">Skip for now</a>{/if}
  {/snippet}
  <ol class="card plain">
    <ConnectStep number={1} title="Make a key" done={!!issued} reached>
      {#if issued}
        <p class="muted prose">
          “{issued.name}” is ready. It can follow workflows, but never publish or approve.
        </p>
      {:else}
        <Form submit="Make a key" onsubmit={makeKey}>
          <Field
            label="Key name"
            hint="Name it after the machine, so that you know which one to revoke later."
          >
            <input required maxlength="200" bind:value={name} />
          </Field>
        </Form>
      {/if}
    </ConnectStep>
    <ConnectStep number={2} title="Run one command" done={heard} reached={!!issued}>
      <div class="tabs" role="group" aria-label="Agent">
        {#each [['', 'All installed'] as const, ...HOSTS] as [id, label] (id)}
          <button aria-pressed={host === id} onclick={() => (host = id)}>{label}</button>
        {/each}
      </div>
      <CopyText label="the command" text={formatSetupCommand(issued?.key ?? '', host)} />
      <p class="muted small">
        Run it where your agent works; it needs Node 20.19 or newer. It holds the key, which is not shown
        again.
      </p>
    </ConnectStep>
    <ConnectStep number={3} title="Start your agent" done={heard} reached={!!issued}>
      <p role="status">
        {#if heard}
          <Badge tone="success" dot>{heardFrom} has reported in</Badge>
        {:else}
          <Badge tone="waiting" dot>Waiting for the hook to report in…</Badge>
        {/if}
      </p>
      {#if heard}
        <p>Try it. Tell your agent: “Load the bugfix workflow.”</p>
        <div class="row"><a class="btn primary" href="/workflows">Go to the workflows</a></div>
      {:else}
        <p class="muted">
          Open a new session in any project. If nothing happens,
          <code>{formatClientCommand('doctor', host)}</code> says why.
        </p>
      {/if}
    </ConnectStep>
  </ol>
</Page>
