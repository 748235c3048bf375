<script lang="ts">
  import type { SetupCode } from '@statewright/api';
  import { createApiQuery, createListQuery } from '../shell/queries.ts';
  import { Remembered } from '../shell/remembered.svelte.ts';
  import { api, session } from '../shell/session.svelte.ts';
  import Badge from '../ui/Badge.svelte';
  import CopyText from '../ui/CopyText.svelte';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import Page from '../ui/Page.svelte';
  import { formatClientCommand, formatSetupCommand } from './commands.ts';
  import { hostName, HOSTS } from './hosts.ts';
  import ConnectStep from './ConnectStep.svelte';

  let name = $state('My computer');
  /** The code is never stored, so only its key's id is left when the person comes back. */
  let issued = $state.raw<SetupCode>();
  const keyId = new Remembered<string>('connect.key');
  const chosenHost = new Remembered<string>('connect.host');
  const host = $derived(chosenHost.current ?? '');

  const keys = createListQuery('GET /api/keys');
  const ownKeys = $derived(
    keys.data?.filter(
      ({ owner, role, revoked_at }) => owner.id === session.me?.id && role === 'agent' && !revoked_at,
    ) ?? [],
  );
  const followed = createApiQuery(
    'GET /api/keys/:id',
    () => !!keyId.current && { params: { id: keyId.current } },
  );
  const key = $derived(followed.data?.revoked_at ? undefined : (followed.data ?? issued));
  const heard = $derived(!!key?.last_hook_at);
  const heardFrom = $derived(hostName(key?.last_host ?? 'Your agent'));
  const connected = $derived(ownKeys.filter(({ last_hook_at }) => last_hook_at));

  async function makeKey() {
    issued = await api.request('POST /api/setup-codes', { body: { name } });
    keyId.current = issued.id;
  }

  function startAgain() {
    issued = keyId.current = undefined;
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
    <ConnectStep number={1} title="Make a key" done={!!key} reached>
      {#if key}
        <p class="muted prose">
          “{key.name}” is ready. It can follow workflows, but never publish or approve.
        </p>
        <div><button class="btn small" onclick={startAgain}>Make another key</button></div>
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
    <ConnectStep number={2} title="Run one command" done={heard} reached={!!key}>
      <div class="tabs" role="group" aria-label="Agent">
        {#each [['', 'All installed'] as const, ...HOSTS] as [id, label] (id)}
          <button aria-pressed={host === id} onclick={() => (chosenHost.current = id)}>{label}</button>
        {/each}
      </div>
      <CopyText label="the command" text={formatSetupCommand(issued?.code ?? 'YOUR_CODE', host)} />
      <p class="muted small">
        Run it where your agent works; it needs Node 20.19, or 22.12 and newer. {#if issued}Its code works
          once, for 15 minutes.{:else}The code was shown only once: put it in, or make another key.{/if}
      </p>
    </ConnectStep>
    <ConnectStep number={3} title="Start your agent" done={heard} reached={!!key}>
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
  <section class="card padded stack" aria-label="Update">
    <h2>Update a connected machine</h2>
    <p class="muted">
      {#if connected.length > 0}Connected: {connected.map(({ name }) => name).join(', ')}.{/if} This command installs
      the gateway's build of the client, and keeps the machine's key.
    </p>
    <CopyText label="the update command" text={formatClientCommand('setup')} autofocus={false} />
  </section>
</Page>
