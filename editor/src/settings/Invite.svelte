<script lang="ts">
  import type { IssuedInvitation, UserRole } from '@statewright/api';
  import { USER_ROLES } from '@statewright/api/client';
  import { api } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';

  const ROLES: Record<UserRole, string> = {
    member: 'Reads runs, edits and publishes workflows, and decides approvals.',
    admin: 'Also manages users, all keys, upstream servers, webhooks and backups.',
  };

  let { onmade, onclose }: { onmade: (invitation: IssuedInvitation) => void; onclose: () => void } = $props();
  let email = $state('');
  let role = $state<UserRole>('member');

  const invite = async () => onmade(await api.request('POST /api/invitations', { body: { email, role } }));
</script>

<FormDialog title="Invite someone" submit="Make the link" onsubmit={invite} {onclose}>
  <Field label="Email" hint="No mail is sent. You get a link to pass on.">
    <input type="email" required bind:value={email} />
  </Field>
  <Field label="Role" hint={ROLES[role]}>
    <select bind:value={role}>
      {#each USER_ROLES as value (value)}<option>{value}</option>{/each}
    </select>
  </Field>
</FormDialog>
