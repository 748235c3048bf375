<!-- The filters that the runs page and the insights page share. They live in the page's address. -->
<script lang="ts">
  import { createApiQuery } from '../shell/queries.ts';
  import { bindQuery } from '../shell/router.svelte.ts';
  import { session } from '../shell/session.svelte.ts';

  const choices = createApiQuery('GET /api/run-filters');
  const [repository, owner, since, until] = [
    bindQuery('repository'),
    bindQuery('owner'),
    bindQuery('since'),
    bindQuery('until'),
  ];
  const repositories = $derived(new Set([...(choices.data?.repositories ?? []), repository.value]));
  const others = $derived(choices.data?.owners.filter(({ id }) => id !== session.me?.id) ?? []);
</script>

<select aria-label="Repository" bind:value={repository.value}>
  <option value="">All repositories</option>
  {#each repositories as name (name)}{#if name}<option value={name}>{name}</option>{/if}{/each}
</select>
<select aria-label="Owner" bind:value={owner.value}>
  <option value="">Everyone's</option>
  <option value={session.me?.id}>Mine</option>
  {#each others as { id, name } (id)}<option value={id}>{name}</option>{/each}
</select>
<label class="row muted">From <input type="date" max="9999-12-31" bind:value={since.value} /></label>
<label class="row muted">To <input type="date" max="9999-12-31" bind:value={until.value} /></label>

<style>
  select {
    max-width: 14rem;
  }
  @media (width <= 47.5em) {
    select,
    label {
      flex: 1 1 40%;
      min-width: 0;
      max-width: none;
    }
    label {
      flex-direction: column;
      align-items: stretch;
      gap: 0;
    }
    input {
      min-width: 0;
    }
  }
</style>
