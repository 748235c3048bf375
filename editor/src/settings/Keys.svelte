<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import type { IssuedApiKey, ApiKey } from '@statewright/api';
  import { formatSetupCommand } from '../account/commands.ts';
  import { hostName } from '../account/hosts.ts';
  import { createPagedQuery } from '../shell/queries.ts';
  import { api } from '../shell/session.svelte.ts';
  import ActionsHead from '../ui/ActionsHead.svelte';
  import Badge from '../ui/Badge.svelte';
  import Time from '../ui/Time.svelte';
  import ConfirmDialog, { type Confirmation } from './ConfirmDialog.svelte';
  import Listing from './Listing.svelte';
  import NewKey from './NewKey.svelte';
  import SecretDialog, { type RevealedSecret } from './SecretDialog.svelte';

  const keys = createPagedQuery('GET /api/keys');
  let adding = $state(false);
  let revealed = $state<RevealedSecret>();
  let confirmation = $state<Confirmation>();

  function reveal({ key, role }: IssuedApiKey) {
    const texts: RevealedSecret['texts'] = [['The key', key]];
    if (role === 'agent') texts.push(['The command that connects an agent', formatSetupCommand(key)]);
    revealed = { title: 'Your new key', about: 'Keep it as you would a password.', texts };
  }

  const revoke = ({ id, name }: ApiKey) =>
    (confirmation = {
      verb: 'Revoke',
      subject: name,
      consequence: 'Whatever uses this key is refused from now on. This cannot be undone.',
      act: () => api.request('DELETE /api/keys/:id', { params: { id } }),
    });
</script>

<Listing
  about="Agents, runners and outside reviewers each connect with a key."
  add={{ label: 'New key', onclick: () => (adding = true) }}
  query={keys}
  empty={{ icon: KeyRound, title: 'No keys yet' }}
>
  {#snippet head()}
    <th>Name</th>
    <th class="wide-only" style:width="18%">Role</th>
    <th class="wide-only" style:width="18%">Owner</th>
    <th class="wide-only" style:width="10rem">Last used</th>
    <ActionsHead width="6rem" />
  {/snippet}
  {#snippet row(key)}
    <td class={{ muted: key.revoked_at }}>
      <div class="truncate">{key.name}</div>
      <code class="muted">{key.prefix}…</code>
      <div class="narrow-only muted small truncate">
        {key.role} · {key.owner.name} · {#if key.last_used_at}used <Time at={key.last_used_at} />{:else}never
          used{/if}
      </div>
    </td>
    <td class="wide-only">
      {key.role}
      {#if key.workflow}<div class="muted small truncate">pinned to {key.workflow}</div>{/if}
    </td>
    <td class="wide-only truncate">{key.owner.name}</td>
    <td class="wide-only">
      {#if key.last_used_at}<Time at={key.last_used_at} />{:else}<span class="muted">Never</span>{/if}
      {#if key.last_host}<div class="muted small truncate">in {hostName(key.last_host)}</div>{/if}
      {#if key.last_client}<div class="muted small truncate">client {key.last_client}</div>{/if}
    </td>
    <td class="actions">
      {#if key.revoked_at}
        <Badge>Revoked</Badge>
      {:else}
        <button class="btn ghost small" aria-label="Revoke {key.name}" onclick={() => revoke(key)}>
          Revoke
        </button>
      {/if}
    </td>
  {/snippet}
</Listing>

{#if adding}<NewKey onmade={reveal} onclose={() => (adding = false)} />{/if}
<SecretDialog bind:revealed />
<ConfirmDialog bind:confirmation />
