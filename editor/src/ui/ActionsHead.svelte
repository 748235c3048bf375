<script lang="ts">
  let { width = '3.5rem' }: { width?: string } = $props();
</script>

<th style:width><span class="visually-hidden">Actions</span></th>
