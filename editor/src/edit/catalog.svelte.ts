import type { ProxiedTool, WorkflowDetail } from '@statewright/api';
import { applyExtension, getBaseName, type ChildDefinitions } from '@statewright/engine/internal';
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
    ...found.map(({ name, definition, base }) => [name, applyExtension(definition, base)]),
  ]);
}

/** What the gateway knows that a definition can refer to, kept current. Make it while a component initialises. */
export class Catalog {
  // Each changes only with its content, since every change validates the workflow again.
  readonly #tools: { current: ProxiedTool[] };
  readonly #workflows: { current: string[] };
  readonly #children: { current: ChildDefinitions };
  readonly #bases: { current: ChildDefinitions };

  constructor(getDefinition: () => unknown, getSaved: () => WorkflowDetail) {
    const tools = createListQuery('GET /api/tools');
    const workflows = createListQuery('GET /api/workflows');
    function queryPublished(getNames: () => unknown[]) {
      const published = deriveByKey(() => {
        const names = getNames();
        return (workflows.data ?? []).flatMap(({ name, published }) =>
          published && names.includes(name) ? name : [],
        );
      });
      return createQuery(() => ({
        queryKey: ['GET /api/workflows/:name', {}, published.current],
        queryFn: () => fetchPublished(published.current),
        placeholderData: keepPreviousData,
      }));
    }
    const bases = queryPublished(() => [getBaseName(getDefinition())]);
    this.#bases = deriveByKey(() => {
      const { definition, base } = getSaved();
      return { ...(base && { [getBaseName(definition) ?? '']: base }), ...bases.data };
    });
    const children = queryPublished(() => {
      const written = getDefinition();
      const whole = applyExtension(written, getAtPath(this.bases, getBaseName(written) ?? ''));
      return listAllExits(whole).map(({ edge }) => getAtPath(edge, 'invoke'));
    });
    this.#tools = deriveByKey(() => tools.data ?? []);
    this.#workflows = deriveByKey(() => workflows.data?.map(({ name }) => name) ?? []);
    this.#children = deriveByKey(() => ({ ...getSaved().children, ...children.data }));
  }

  get tools(): ProxiedTool[] {
    return this.#tools.current;
  }

  get workflows(): string[] {
    return this.#workflows.current;
  }

  /** Holds the published version of the workflow that the definition extends. */
  get bases(): ChildDefinitions {
    return this.#bases.current;
  }

  /** The published versions of invoked workflows, which are the ones that publishing would pin. */
  get children(): ChildDefinitions {
    return this.#children.current;
  }
}
