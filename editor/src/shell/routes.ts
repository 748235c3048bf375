import type { Component } from 'svelte';

type Page = Component<{ name: string; id: string }>;

interface Route {
  /** Its one group, if any, is the page's `name` or `id`. */
  pattern: RegExp;
  load: () => Promise<{ default: Page | Component<Record<string, never>> }>;
  /** The page fills the window, and the sidebar makes room. */
  wide?: true;
}

const routes: Route[] = [
  { pattern: /^\/$/, load: () => import('../account/Home.svelte') },
  { pattern: /^\/connect$/, load: () => import('../account/ConnectPage.svelte') },
  { pattern: /^\/workflows$/, load: () => import('../workflows/WorkflowsPage.svelte') },
  { pattern: /^\/workflows\/([^/]+)$/, load: () => import('../edit/EditPage.svelte'), wide: true },
  { pattern: /^\/workflows\/([^/]+)\/insights$/, load: () => import('../workflows/InsightsPage.svelte') },
  { pattern: /^\/workflows\/([^/]+)\/refusals$/, load: () => import('../suggest/RefusalsPage.svelte') },
  { pattern: /^\/draft$/, load: () => import('../suggest/DraftPage.svelte') },
  { pattern: /^\/insights$/, load: () => import('../runs/TeamInsightsPage.svelte') },
  { pattern: /^\/runs$/, load: () => import('../runs/RunsPage.svelte') },
  { pattern: /^\/runs\/([^/]+)$/, load: () => import('../runs/RunPage.svelte'), wide: true },
  { pattern: /^\/approvals$/, load: () => import('../approvals/InboxPage.svelte') },
  { pattern: /^\/approvals\/([^/]+)$/, load: () => import('../approvals/ApprovalPage.svelte') },
  { pattern: /^\/start$/, load: () => import('../start/ChoosePage.svelte') },
  { pattern: /^\/start\/([^/]+)$/, load: () => import('../start/StartPage.svelte') },
  { pattern: /^\/settings(?:\/([^/]+))?$/, load: () => import('../settings/SettingsPage.svelte') },
];

export function matchRoute(path: string) {
  for (const { pattern, load, wide } of routes) {
    const found = pattern.exec(path.replace(/(.)\/$/, '$1'));
    // A page that takes no props ignores them.
    if (found)
      return {
        load: load as () => Promise<{ default: Page }>,
        wide,
        argument: decodeURIComponent(found[1] ?? ''),
      };
  }
  return undefined;
}
