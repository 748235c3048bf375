<script lang="ts">
  import { apiWithoutRetry, session } from '../shell/session.svelte.ts';
  import Field from '../ui/Field.svelte';
  import Form from '../ui/Form.svelte';

  let { email = '' }: { email?: string } = $props();
  let password = $state('');

  const signIn = async () =>
    session.begin(await apiWithoutRetry.request('POST /api/sign-in', { body: { email, password } }));
</script>

<Form submit="Sign in" onsubmit={signIn} wide>
  <Field label="Email"><input type="email" autocomplete="username" required bind:value={email} /></Field>
  <Field label="Password">
    <input type="password" autocomplete="current-password" required bind:value={password} />
  </Field>
</Form>
