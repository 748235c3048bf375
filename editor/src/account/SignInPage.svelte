<script lang="ts">
  import { createQuery } from '@tanstack/svelte-query';
  import { apiWithoutRetry } from '../shell/session.svelte.ts';
  import SignedOutLayout from './SignedOutLayout.svelte';
  import SignInForm from './SignInForm.svelte';

  const setup = createQuery(() => ({
    queryKey: ['GET /api/setup'],
    queryFn: () => apiWithoutRetry.request('GET /api/setup'),
  }));
</script>

{#if setup.data?.needed}
  <SignedOutLayout
    title="Finish setting up"
    lead="Nobody has an account here yet, and there is no default password."
  >
    <p>
      Open the one-time link that Statewright printed when it started. It is in the terminal that runs
      <code class="nowrap">npm start</code>, or in <code class="nowrap">docker compose logs gateway</code>.
    </p>
  </SignedOutLayout>
{:else if setup.isFetched}
  <SignedOutLayout title="Sign in" lead="State-machine guardrails for your team's agents.">
    <SignInForm />
    <p class="muted small">No account, or a forgotten password? An admin can make you a link.</p>
  </SignedOutLayout>
{/if}
