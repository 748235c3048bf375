<script lang="ts">
  import type { Tone } from './tone.ts';

  let { share, tone, label }: { share: number; tone: Tone; label: string } = $props();
</script>

<div class="row" data-tone={tone}>
  <span class="label number nowrap">{label}</span>
  <span class="track grow"><span style:width="{share * 100 || 0}%"></span></span>
</div>

<style>
  .label {
    min-width: 3.25rem;
  }
  .track,
  .track > span {
    display: block;
    height: 6px;
    border-radius: 3px;
    background: var(--hover);
  }
  .track > span {
    background: var(--tone);
  }
</style>
