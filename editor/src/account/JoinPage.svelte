<script lang="ts">
  import type { Invitation } from '@statewright/api';
  import { navigate } from '../shell/router.svelte.ts';
  import { apiWithoutRetry, session } from '../shell/session.svelte.ts';
  import { errorMessage } from '../ui/errors.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';
  import SignedOutLayout from './SignedOutLayout.svelte';
  import NewPassword from './NewPassword.svelte';

  const WORDS = {
    setup: {
      title: 'Welcome to Statewright',
      lead: 'Create the first admin. You can invite the team afterwards.',
    },
    invite: { title: 'Join your team', lead: 'Create your account, then connect your agent.' },
    reset: { title: 'Choose a new password', lead: 'This signs you out everywhere else.' },
  };

  let { token }: { token: string } = $props();
  let name = $state('');
  let email = $state('');
  let password = $state('');

  async function inspect() {
    if (!token) throw new Error('The part after # is missing. Copy the whole link.');
    const invitation = await apiWithoutRetry.request('POST /api/invitations/inspect', { body: { token } });
    email = invitation.email ?? '';
    return invitation;
  }

  async function accept({ kind }: Invitation) {
    const body = { token, password, ...(kind !== 'reset' && { name, email }) };
    const signedIn = await apiWithoutRetry.request('POST /api/invitations/accept', { body });
    // The link is used up: nothing may lead back to it, not even a reload.
    history.replaceState(null, '', '/');
    await session.begin(signedIn);
    navigate('/', { replace: true });
  }
</script>

{#await inspect() then invitation}
  {const isReset = $derived(invitation.kind === 'reset')}
  <SignedOutLayout {...WORDS[invitation.kind]}>
    <Form submit={isReset ? 'Set password' : 'Create account'} onsubmit={() => accept(invitation)} wide>
      {#if !isReset}
        <Field label="Name"><input autocomplete="name" required maxlength="200" bind:value={name} /></Field>
      {/if}
      <Field label="Email">
        <input
          type="email"
          autocomplete="username"
          required
          readonly={!!invitation.email}
          bind:value={email}
        />
      </Field>
      <NewPassword label="Password" bind:value={password} />
    </Form>
  </SignedOutLayout>
{:catch error}
  <SignedOutLayout title="This link does not work" lead={errorMessage(error)}>
    <a class="btn" href="/">Go to sign-in</a>
  </SignedOutLayout>
{/await}
