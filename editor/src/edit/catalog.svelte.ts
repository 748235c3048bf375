import type { ProxiedTool } from '@statewright/api';
import type { ChildDefinitions } from '@statewright/engine/internal';
import { getAtPath, asString } from '../canvas/json.ts';
import { api } from '../shell/session.svelte.ts';
import { listAllExits } from './model/references.ts';

/** What the gateway knows that a definition can refer to. */
export class Catalog {
  tools = $state.raw<ProxiedTool[]>([]);
  workflows = $state.raw<string[]>([]);
  /** The published versions of invoked workflows, which are the ones that publishing would pin. */
  children = $state.raw<ChildDefinitions>({});
  #unfetched: string[] = [];

  constructor(children: ChildDefinitions) {
    this.children = children;
  }

  async load(): Promise<void> {
    const [tools, workflows] = await Promise.all([
      api.request('GET /api/tools'),
      api.request('GET /api/workflows'),
    ]);
    this.#unfetched = workflows.items
      .filter(({ name, published }) => published && !Object.hasOwn(this.children, name))
      .map(({ name }) => name);
    this.tools = tools.items;
    this.workflows = workflows.items.map(({ name }) => name);
  }

  /** Fetches the workflows that the definition has come to invoke. */
  async loadInvoked(definition: unknown): Promise<void> {
    const invoked = listAllExits(definition).map(({ edge }) => asString(getAtPath(edge, 'invoke')));
    const wanted = this.workflows.filter((name) => invoked.includes(name) && this.#unfetched.includes(name));
    this.#unfetched = this.#unfetched.filter((name) => !wanted.includes(name));
    for (const name of wanted) {
      const child = await api.request('GET /api/workflows/:name', {
        params: { name },
        query: { version: 'published' },
      });
      this.children = { ...child.children, ...this.children, [name]: child.definition };
    }
  }
}
