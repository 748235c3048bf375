<!-- @component Lets the keyboard jump over a long row of stops. It shows only while it has the focus. -->
<script lang="ts">
  let { label, to }: { label: string; to?: HTMLElement } = $props();
</script>

<button class="btn" onclick={() => to?.focus()}>{label}</button>

<style>
  button {
    position: absolute;
    z-index: 100;
    margin: 0.5rem;
  }
  button:not(:focus) {
    clip-path: inset(50%);
  }
</style>
