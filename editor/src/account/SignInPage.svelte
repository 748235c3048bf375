<script lang="ts">
  import { Resource } from '../shell/resource.svelte.ts';
  import { direct } from '../shell/session.svelte.ts';
  import Entrance from './Entrance.svelte';
  import SignInForm from './SignInForm.svelte';

  const setup = new Resource(() => direct.request('GET /api/setup'));
</script>

{#if setup.value?.needed}
  <Entrance
    title="Finish setting up"
    lead="Nobody has an account here yet, and there is no default password."
  >
    <p>
      Open the one-time link that Statewright printed when it started. It is in the terminal that runs
      <code class="nowrap">npm start</code>, or in <code class="nowrap">docker compose logs gateway</code>.
    </p>
  </Entrance>
{:else if setup.value || setup.error}
  <Entrance title="Sign in" lead="State-machine guardrails for your team's agents.">
    <SignInForm />
    <p class="muted small">No account, or a forgotten password? An admin can make you a link.</p>
  </Entrance>
{/if}
