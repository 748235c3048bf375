<script lang="ts">
  import NewPassword from '../account/NewPassword.svelte';
  import { api, session } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import FormDialog from '../ui/FormDialog.svelte';
  import { theme } from '../ui/theme.svelte.ts';
  import { showToast, toastError } from '../ui/toasts.svelte.ts';

  let change = $state<{ current: string; password: string }>();

  async function save() {
    if (change) await session.begin(await api.request('POST /api/me/password', { body: change }));
    showToast('Your password is changed, and your other sign-ins have ended.');
  }
</script>

<div class="card padded row wrap">
  <div class="who">
    <h2>{session.me?.name}</h2>
    <p class="muted prose">{session.me?.email} · {session.me?.role}</p>
  </div>
  <button class="btn" onclick={theme.toggle}>Switch theme</button>
  <button class="btn" onclick={() => (change = { current: '', password: '' })}>Change password</button>
  <button class="btn" onclick={() => session.end().catch(toastError)}>Sign out</button>
</div>
<p class="muted small">
  Statewright {session.me?.gateway.version} at {session.me?.gateway.url} ·
  <a href="/api/openapi.json">OpenAPI document</a>
</p>

{#if change}
  <FormDialog
    title="Change password"
    submit="Change password"
    onsubmit={save}
    onclose={() => (change = undefined)}
  >
    <Field label="Current password">
      <input type="password" autocomplete="current-password" required bind:value={change.current} />
    </Field>
    <NewPassword label="New password" bind:value={change.password} />
  </FormDialog>
{/if}

<style>
  .who {
    flex: 1 1 16rem;
  }
</style>
