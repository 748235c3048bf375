<script lang="ts">
  import type { Upstream, UpstreamSettings } from '@statewright/api';
  import { untrack } from 'svelte';
  import { api } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { splitLines } from '../ui/lines.ts';
  import { parsePairs } from './pairs.ts';
  import UrlField from './UrlField.svelte';

  interface Props {
    /** Absent for a new one. */
    upstream?: Upstream;
    taken: string[];

    onclose: () => void;
  }
  let { upstream, taken, onclose }: Props = $props();

  const before = untrack(() => upstream);
  let name = $state(before?.name ?? '');
  let transport = $state(before?.transport ?? 'http');
  let url = $state(before?.url ?? '');
  let command = $state(before?.command ?? '');
  let args = $state(before?.args?.join('\n') ?? '');
  let secrets = $state('');
  let keep = $state(!!before?.secret_names.length);
  let timeout = $state(before?.timeout_seconds ?? 60);
  let enabled = $state(before?.enabled ?? true);

  async function save(signal: AbortSignal) {
    if (!before && taken.includes(name)) throw new Error(`There is a server named “${name}” already.`);
    const pairs = keep ? undefined : parsePairs(secrets, transport === 'http' ? ':' : '=');
    const shared = { enabled, timeout_seconds: timeout };
    const body: UpstreamSettings =
      transport === 'http'
        ? { ...shared, transport, url, headers: pairs }
        : { ...shared, transport, command, args: splitLines(args), env: pairs };
    await api.request('PUT /api/upstreams/:name', { params: { name }, body, signal });
  }
</script>

<FormDialog
  title={before ? `Change “${before.name}”` : 'Add an upstream server'}
  submit="Save"
  onsubmit={save}
  {onclose}
  width="32rem"
>
  {#if !before}
    <Field
      label="Name"
      hint="Letters, digits, - and _. Workflows name its tools mcp__{name || 'NAME'}__TOOL."
    >
      <input required maxlength="32" bind:value={name} />
    </Field>
    <Field label="Transport">
      <select bind:value={transport}>
        <option value="http">HTTP: a server at an address</option>
        <option value="stdio">stdio: a program that the gateway starts</option>
      </select>
    </Field>
  {/if}
  {#if transport === 'http'}
    <UrlField bind:value={url} />
  {:else}
    <Field label="Program"><input class="mono" required bind:value={command} /></Field>
    <Field label="Arguments" hint="One a line.">
      <textarea class="mono growing" rows="2" bind:value={args}></textarea>
    </Field>
  {/if}
  {#if before?.secret_names.length}
    <label class="row">
      <input type="checkbox" bind:checked={keep} />Keep the stored {before.secret_names.join(', ')}
    </label>
  {/if}
  {#if !keep}
    <Field
      label={transport === 'http' ? 'Headers' : 'Environment'}
      hint="One a line. The gateway holds them; agents never see them, and they are not shown again."
    >
      <textarea
        class="mono growing"
        rows="2"
        spellcheck="false"
        placeholder={transport === 'http' ? 'Authorization: Bearer …' : 'TOKEN=…'}
        bind:value={secrets}></textarea>
    </Field>
  {/if}
  <Field label="Timeout in seconds">
    <input type="number" min="1" max="3600" step="any" required bind:value={timeout} />
  </Field>
  <label class="row"><input type="checkbox" bind:checked={enabled} />Enabled</label>
</FormDialog>
