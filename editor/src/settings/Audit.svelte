<script lang="ts">
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import { paths } from '../shell/paths.ts';
  import { createPagedQuery } from '../shell/queries.ts';
  import { formatLabel, formatValue } from '../ui/format.ts';
  import Time from '../ui/Time.svelte';
  import Listing from './Listing.svelte';

  const entries = createPagedQuery('GET /api/audit');

  /** Only the tooltip has these. */
  const IDENTIFIERS = ['id', 'run_id', 'hash'];

  const inWords = (details: Record<string, unknown>, without: string[] = []) =>
    Object.entries(details)
      .filter(([name, value]) => !without.includes(name) && value != null && formatValue(value) !== '[]')
      .map(([name, value]) => `${name}: ${formatValue(value)}`)
      .join(' · ');
</script>

<Listing
  about="Who published, approved or changed what, newest first."
  query={entries}
  empty={{ icon: ScrollText, title: 'Nothing has happened yet' }}
>
  {#snippet head()}
    <th class="wide-only" style:width="13rem">Action</th>
    <th>Subject</th>
    <th style:width="min(12rem, 35vw)">Who</th>
  {/snippet}
  {#snippet row({ action, subject, details, by, at })}
    <td class="wide-only truncate">{formatLabel(action)}</td>
    <td>
      <div class="narrow muted small truncate">{formatLabel(action)}</div>
      <div class="truncate">
        {#if action.startsWith('approval.')}
          <a href={paths.approval(subject)}>Approval request</a>
        {:else if /^(run|question)\./.test(action)}
          <a href={paths.run(subject)}>Run</a>
        {:else}
          {subject}
        {/if}
      </div>
      <div class="muted small truncate" title={inWords(details)}>{inWords(details, IDENTIFIERS)}</div>
    </td>
    <td>
      <div class="truncate">{by.name}</div>
      <span class="muted small"><Time {at} /></span>
    </td>
  {/snippet}
</Listing>

<style>
  @media (width > 47.5em) {
    .narrow {
      display: none;
    }
  }
</style>
