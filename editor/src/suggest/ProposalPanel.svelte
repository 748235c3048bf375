<!-- @component The change that would allow the chosen refusals, and its effect on recent runs. -->
<script lang="ts">
  import type { WorkflowDetail } from '@statewright/api';
  import {
    applyExtension,
    getBaseName,
    compile,
    deriveExtension,
    hasErrors,
    validate,
    type Definition,
  } from '@statewright/engine/internal';
  import Diff from '../edit/versions/Diff.svelte';
  import { paths } from '../shell/paths.ts';
  import { navigate } from '../shell/router.svelte.ts';
  import Form from '../ui/Form.svelte';
  import { pluralize } from '../ui/format.ts';
  import Notice from '../ui/Notice.svelte';
  import { showToast } from '../ui/toasts.svelte.ts';
  import { saveDraft } from '../workflows/create.ts';
  import AttemptLine from './AttemptLine.svelte';
  import OpenShellNotice from './OpenShellNotice.svelte';
  import type { AttemptGroup } from './refusals.ts';
  import { proposeChange } from './refusals.ts';

  interface Props {
    latest: WorkflowDetail;
    chosen: AttemptGroup[];
    all: AttemptGroup[];
    runs: number;
  }
  let { latest, chosen, all, runs }: Props = $props();

  const { name, children, version, base } = $derived(latest);
  const before = $derived(compile(applyExtension(latest.definition, base), children));
  const { workflow, impossible, alsoAllowed, newlyRefused } = $derived(
    proposeChange(before, children, chosen, all),
  );
  const errors = $derived(
    validate(workflow.definition, { name, children }).filter((finding) => hasErrors([finding])),
  );

  async function save() {
    const baseName = getBaseName(latest.definition);
    const source =
      baseName === undefined ? workflow.definition : deriveExtension(workflow.definition, baseName, base);
    await saveDraft(name, source as Definition, version);
    showToast('The change is saved as a draft. Runs get it once it is published.');
    navigate(paths.workflow(name));
  }
</script>

{#snippet list(title: string, groups: AttemptGroup[])}
  {#if groups.length > 0}
    <section class="stack" aria-label={title} style:--gap="0.5rem">
      <h3>{title}</h3>
      {#each groups as group (group.key)}<AttemptLine {group} />{/each}
    </section>
  {/if}
{/snippet}

{@render list('No change to a state of this workflow can allow', impossible)}
{#if workflow !== before}
  <Form submit="Save as a draft" onsubmit={save}>
    <Diff before={before.definition} after={workflow.definition} />
    <OpenShellNotice before={before.definition} after={workflow.definition} />
    {#each errors as { message }, index (index)}<Notice tone="danger">
        It could not be published like this. {message}
      </Notice>{/each}
    {#if alsoAllowed.length === 0}
      <Notice tone="success">
        In {pluralize(runs, 'recent run')}, it would have let nothing else through.
      </Notice>
    {/if}
    {@render list('It would also have let through', alsoAllowed)}
    {@render list('It would have refused', newlyRefused)}
  </Form>
{:else if impossible.length < chosen.length}
  <Notice>
    Version {version} allows this already. {#if latest.unpublished_changes}<a href={paths.workflow(name)}>
        Open it
      </a> to publish it.{/if}
  </Notice>
{/if}
