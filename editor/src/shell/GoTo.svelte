<!-- @component Jumps to any page or workflow by name. -->
<script lang="ts">
  import { listAllowedSections } from '../settings/sections.ts';
  import Dialog from '../ui/Dialog.svelte';
  import { paths } from './paths.ts';
  import { createListQuery } from './queries.ts';
  import { navigate } from './router.svelte.ts';

  const MAX_SHOWN = 9;
  const PAGES = Object.entries({
    Workflows: '/workflows',
    Runs: '/runs',
    Approvals: '/approvals',
    Start: '/start',
    Settings: '/settings',
    'Connect an agent': '/connect',
  }).map(([name, href]) => ({ name, href, kind: 'Page' }));

  let { onclose }: { onclose: () => void } = $props();
  const id = $props.id();
  const workflows = createListQuery('GET /api/workflows');
  let typed = $state('');
  let chosen = $state(0);

  const places = $derived([
    ...PAGES,
    ...(workflows.data ?? []).map(({ name }) => ({ name, href: paths.workflow(name), kind: 'Workflow' })),
    ...listAllowedSections().map(({ path, label }) => ({
      name: label,
      href: `/settings/${path}`,
      kind: 'Settings',
    })),
  ]);
  const found = $derived(
    places
      .map((place) => ({ ...place, at: place.name.toLowerCase().indexOf(typed.trim().toLowerCase()) }))
      .filter(({ at }) => at >= 0)
      .sort((a, b) => a.at - b.at)
      .slice(0, MAX_SHOWN),
  );

  function onkeydown(event: KeyboardEvent) {
    const target = found[chosen];
    if (!target || event.isComposing) return;
    if (event.key === 'ArrowDown') chosen = (chosen + 1) % found.length;
    else if (event.key === 'ArrowUp') chosen = (chosen || found.length) - 1;
    else if (event.key === 'Enter') {
      navigate(target.href);
      onclose();
    } else return;
    event.preventDefault();
  }
</script>

<Dialog title="Go to" {onclose} width="32rem">
  <input
    role="combobox"
    aria-label="Page or workflow"
    aria-expanded="true"
    aria-controls={id}
    aria-activedescendant={found[chosen] && `${id}-${chosen}`}
    placeholder="A page or a workflow…"
    bind:value={typed}
    oninput={() => (chosen = 0)}
    {onkeydown}
  />
  <div style:height="{MAX_SHOWN * 2}rem">
    {#if found.length === 0}<p class="muted" role="status">No page or workflow has that name.</p>{/if}
    <div {id} role="listbox" aria-label="Matches">
      {#each found as { name, href, kind }, index (href)}
        <a
          id="{id}-{index}"
          class="row"
          role="option"
          aria-selected={index === chosen}
          tabindex="-1"
          {href}
          onclick={onclose}
        >
          <span class="grow truncate">{name}</span><span class="muted small">{kind}</span>
        </a>
      {/each}
    </div>
  </div>
</Dialog>

<style>
  p {
    padding: 0.375rem 0.625rem;
  }
  a {
    height: 2rem;
    padding: 0 0.625rem;
    border-radius: var(--radius);
    color: var(--text);
    text-decoration: none;
  }
  a:hover,
  [aria-selected='true'] {
    background: var(--hover);
  }
</style>
