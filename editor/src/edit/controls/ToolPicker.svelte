<!-- @component Tools from the registry and the upstream servers, or any name or pattern typed in. -->
<script lang="ts">
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import { TOOLS, type ToolKind } from '@statewright/engine/internal';
  import { asArray } from '../../canvas/json.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import { getEditor } from '../editor.svelte.ts';
  import type { ControlProps } from './props.ts';
  import Tags from './Tags.svelte';

  let { control, ...props }: ControlProps<'tools'> = $props();
  const { catalog } = getEditor();
  let open = $state(false);
  let search = $state('');

  const KINDS: Record<ToolKind, string> = {
    read: 'Reading',
    edit: 'Editing',
    shell: 'Shell',
    web: 'Web',
    skill: 'Skills',
    subagent: 'Subagents',
    other: 'Other',
    bookkeeping: 'Bookkeeping, allowed unless disallowed',
    workflow: 'Workflow, allowed unless disallowed',
  };

  const chosen = $derived(asArray(props.value));
  const groups = $derived.by(() => {
    const servers = catalog.tools
      .map((tool) => tool.server)
      .filter((server, at, all) => all.indexOf(server) === at);
    const proxied = servers.map((server) => ({
      title: `Server ${server}`,
      prefix: `mcp__${server}__`,
      tools: [
        { name: `mcp__${server}__*`, description: 'Every tool of this server' },
        ...catalog.tools.filter((tool) => tool.server === server),
      ],
    }));
    const own = Object.entries(KINDS).map(([kind, title]) => ({
      title,
      prefix: '',
      tools: TOOLS.filter((tool) => tool.kind === kind),
    }));
    const matches = (text: string) => text.toLowerCase().includes(search.trim().toLowerCase());
    return own
      .toSpliced(-2, 0, ...(proxied as typeof own))
      .map(({ tools, ...group }) => ({
        ...group,
        tools: tools.filter((tool) => matches(`${tool.name} ${tool.description}`)),
      }))
      .filter(({ tools }) => tools.length > 0);
  });

  function toggle(name: string) {
    const next = chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name];
    props.onchange(next.length > 0 || control.absent ? next : undefined);
  }
</script>

<Tags control={{ type: 'tags', absent: control.absent }} {...props}>
  <button
    type="button"
    class="btn ghost small pick"
    aria-label="Pick {props.label.toLowerCase()}"
    onclick={() => (open = true)}
  >
    <ListChecks /> Pick
  </button>
</Tags>

{#if open}
  <Dialog title={props.label} width="34rem" onclose={() => (open = false)}>
    <input type="search" aria-label="Search tools" placeholder="Search tools" bind:value={search} />
    <div class="list stack">
      {#each groups as { title, prefix, tools } (title)}
        <fieldset>
          <legend class="muted small">{title}</legend>
          {#each tools as { name, description } (name)}
            <label class="row">
              <input type="checkbox" checked={chosen.includes(name)} onchange={() => toggle(name)} />
              <span class="mono" title={prefix ? name : undefined}>{name.replace(prefix, '')}</span>
              <span class="muted small truncate" title={description}>{description}</span>
            </label>
          {/each}
        </fieldset>
      {:else}
        <p class="muted">No known tool matches. Any name or pattern can be typed into the field.</p>
      {/each}
    </div>
    {#snippet footer()}<button class="btn primary" onclick={() => (open = false)}>Done</button>{/snippet}
  </Dialog>
{/if}

<style>
  .pick {
    height: 24px;
    margin-left: auto;
    font-size: var(--text-sm);
  }
  .list {
    height: min(24rem, 55vh);
    overflow-y: auto;
  }
  fieldset {
    display: grid;
    flex: none;
    grid-template-columns: auto fit-content(60%) minmax(0, 1fr);
    column-gap: 0.5rem;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  label {
    display: grid;
    grid-column: 1 / -1;
    grid-template-columns: subgrid;
    padding: 0.2rem 0.3rem;
    border-radius: 5px;
    cursor: pointer;
  }
  label:hover {
    background: var(--hover);
  }
  .mono {
    min-width: 7rem;
    overflow-wrap: anywhere;
  }
</style>
