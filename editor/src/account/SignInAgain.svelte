<script lang="ts">
  import type { CurrentCredential } from '@statewright/api';
  import Dialog from '../ui/Dialog.svelte';
  import SignInForm from './SignInForm.svelte';

  let { me }: { me: CurrentCredential } = $props();
</script>

<Dialog title="Your sign-in has expired" width="24rem">
  <p class="muted">Sign in to carry on where you were. Nothing is lost.</p>
  <SignInForm email={me.email} />
</Dialog>
