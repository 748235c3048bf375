<script lang="ts">
  import UsersIcon from '@lucide/svelte/icons/users';
  import type { IssuedInvitation, User } from '@statewright/api';
  import { createPagedQuery } from '../shell/queries.ts';
  import { api, session } from '../shell/session.svelte.ts';
  import ActionsHead from '../ui/ActionsHead.svelte';
  import Badge from '../ui/Badge.svelte';
  import Menu from '../ui/Menu.svelte';
  import Time from '../ui/Time.svelte';
  import { toastError } from '../ui/toasts.svelte.ts';
  import ConfirmDialog, { type Confirmation } from './ConfirmDialog.svelte';
  import Invite from './Invite.svelte';
  import Listing from './Listing.svelte';
  import OpenLinks from './OpenLinks.svelte';
  import SecretDialog, { type RevealedSecret } from './SecretDialog.svelte';

  const users = createPagedQuery('GET /api/users');
  let inviting = $state(false);
  let revealed = $state<RevealedSecret>();
  let confirmation = $state<Confirmation>();

  function reveal({ kind, email, url }: IssuedInvitation) {
    const title = kind === 'reset' ? 'Password link' : 'Invitation link';
    revealed = { title, about: `Send this to ${email}. It works once.`, texts: [['The link', url]] };
  }

  const change = ({ id }: User, body: Partial<Pick<User, 'role' | 'disabled'>>) =>
    api.request('PATCH /api/users/:id', { params: { id }, body }).catch(toastError);
  const reset = ({ id }: User) =>
    api.request('POST /api/users/:id/reset', { params: { id } }).then(reveal, toastError);
  const disable = ({ id, name }: User) =>
    (confirmation = {
      verb: 'Disable',
      subject: name,
      consequence: 'They are signed out, and all their keys are revoked for good.',
      act: () => api.request('PATCH /api/users/:id', { params: { id }, body: { disabled: true } }),
    });
</script>

<Listing
  about="The people who can sign in. Nobody can sign up without an invitation."
  add={{ label: 'Invite', onclick: () => (inviting = true) }}
  query={users}
  empty={{ icon: UsersIcon, title: 'No users yet' }}
>
  {#snippet head()}
    <th>Name</th>
    <th style:width="25%">Role</th>
    <th class="wide-only" style:width="11rem">Joined</th>
    <ActionsHead />
  {/snippet}
  {#snippet row(user)}
    {const isMe = $derived(user.id === session.me?.id)}
    {const role = $derived(user.role === 'admin' ? 'member' : 'admin')}
    <td>
      <div class="truncate">{user.name}{isMe ? ' (you)' : ''}</div>
      <div class="muted small truncate">{user.email}</div>
    </td>
    <td>
      {#if user.disabled}<Badge>Disabled</Badge>{:else}{user.role}{/if}
    </td>
    <td class="wide-only"><Time at={user.created_at} /></td>
    <td class="actions">
      {#if !isMe}
        <Menu label="More for {user.name}">
          {#if user.disabled}
            <button onclick={() => change(user, { disabled: false })}>Enable</button>
          {:else}
            <button onclick={() => change(user, { role })}>Make {role}</button>
            <button onclick={() => reset(user)}>Make a password link</button>
            <button onclick={() => disable(user)}>Disable</button>
          {/if}
        </Menu>
      {/if}
    </td>
  {/snippet}
</Listing>

<OpenLinks />

{#if inviting}<Invite onmade={reveal} onclose={() => (inviting = false)} />{/if}
<SecretDialog bind:revealed />
<ConfirmDialog bind:confirmation />
