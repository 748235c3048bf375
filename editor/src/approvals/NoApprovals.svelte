<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import Empty from '../ui/Empty.svelte';

  let { title }: { title: string } = $props();
</script>

<div class="card">
  <Empty icon={Inbox} {title}>
    <p>When a run reaches an approval gate, its request appears here at once.</p>
  </Empty>
</div>
