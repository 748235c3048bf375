import type { ProxiedTool } from '@statewright/api';
import type { ChildDefinitions } from '@statewright/engine/internal';
import { createQuery, keepPreviousData } from '@tanstack/svelte-query';
import { deriveByKey } from '../canvas/derive-by-key.svelte.ts';
import { getAtPath } from '../canvas/json.ts';
import { createListQuery } from '../shell/queries.ts';
import { api } from '../shell/session.svelte.ts';
import { listAllExits } from './model/references.ts';

async function fetchPublished(names: string[]): Promise<ChildDefinitions> {
  const query = { version: 'published' } as const;
  const found = await Promise.all(
    names.map((name) => api.request('GET /api/workflows/:name', { params: { name }, query })),
  );
  return Object.fromEntries([
    ...found.flatMap(({ children }) => Object.entries(children)),
    ...found.map(({ name, definition }) => [name, definition]),
  ]);
}

/** What the gateway knows that a definition can refer to, kept current. Make it while a component initialises. */
export class Catalog {
  // Each changes only with its content, since every change validates the workflow again.
  readonly #tools: { current: ProxiedTool[] };
  readonly #workflows: { current: string[] };
  readonly #children: { current: ChildDefinitions };

  constructor(getDefinition: () => unknown, getSavedChildren: () => ChildDefinitions) {
    const tools = createListQuery('GET /api/tools');
    const workflows = createListQuery('GET /api/workflows');
    const invoked = deriveByKey(() => {
      const names = listAllExits(getDefinition()).map(({ edge }) => getAtPath(edge, 'invoke'));
      return (workflows.data ?? []).flatMap(({ name, published }) =>
        published && names.includes(name) ? name : [],
      );
    });
    const children = createQuery(() => ({
      queryKey: ['GET /api/workflows/:name', {}, invoked.current],
      queryFn: () => fetchPublished(invoked.current),
      placeholderData: keepPreviousData,
    }));
    this.#tools = deriveByKey(() => tools.data ?? []);
    this.#workflows = deriveByKey(() => workflows.data?.map(({ name }) => name) ?? []);
    this.#children = deriveByKey(() => ({ ...getSavedChildren(), ...children.data }));
  }

  get tools(): ProxiedTool[] {
    return this.#tools.current;
  }

  get workflows(): string[] {
    return this.#workflows.current;
  }

  /** The published versions of invoked workflows, which are the ones that publishing would pin. */
  get children(): ChildDefinitions {
    return this.#children.current;
  }
}
