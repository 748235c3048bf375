<!-- @component What a person is asked: a heading, unless it is long enough to read as a paragraph. -->
<script lang="ts">
  const LONG = 120;

  let { text }: { text: string } = $props();
</script>

<h2 class={['prose', { long: text.length > LONG }]}>{text}</h2>

<style>
  .long {
    font-size: var(--text-md);
    font-weight: 500;
    line-height: 1.5;
  }
</style>
