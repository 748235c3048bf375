import type { WorkflowSummary } from '@statewright/api';
import { buildJsonSchema, TEMPLATES, type Definition } from '@statewright/engine/internal';
import { badRequest, notFound, quoted } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Services } from '../services.ts';
import { mapList, wholeList } from '../store/index.ts';
import { namesInvokedBy, type Catalog } from './catalog.ts';
import { archive, publish, saveDraft } from './editing.ts';
import { statsOf } from './stats.ts';
import { versionTable, type Pin, type WorkflowRecord } from './tables.ts';

export const descriptionOf = ({ meta }: Definition): string | null =>
  typeof meta?.description === 'string' ? meta.description : null;

const outlineOf = (definition: Definition) => ({
  description: descriptionOf(definition),
  states: typeof definition.states === 'object' ? Object.keys(definition.states ?? {}).length : 0,
  internal: definition.meta?.internal === true,
});

async function movedChildren(catalog: Catalog, pin: Pin): Promise<string[]> {
  const names = namesInvokedBy((await catalog.version(pin)).definition);
  const records = await Promise.all(names.map((name) => catalog.find(name)));
  const pinned = (name: string) => pin.children.find((child) => child.name === name)?.hash;
  return names.filter((name, index) => records[index]?.published?.pin.hash !== pinned(name));
}

async function summaryOf(catalog: Catalog, record: WorkflowRecord): Promise<WorkflowSummary> {
  const { name, version, archived, published } = record;
  const { definition, errors, created_at, created_by } = await catalog.version(record);
  const { hash } = await catalog.pin(name, version, definition);
  return {
    name,
    ...outlineOf(definition),
    version,
    hash,
    errors,
    published: published
      ? {
          version: published.pin.version,
          hash: published.pin.hash,
          at: published.at,
          by: published.by,
          ...outlineOf((await catalog.version(published.pin)).definition),
        }
      : null,
    unpublished_changes: hash !== published?.pin.hash,
    needs_review: published ? await movedChildren(catalog, published.pin) : [],
    archived,
    updated_at: created_at,
    updated_by: created_by,
  };
}

function expectedVersion(header: string | undefined): number | undefined {
  if (header === undefined) return undefined;
  const digits = /^(?:W\/)?"?(\d{1,9})"?$/.exec(header)?.[1];
  if (digits === undefined)
    throw badRequest('If-Match must be the number of the version that was edited, or 0 for a new workflow.');
  return Number(digits);
}

export function workflowHandlers(services: Services) {
  const { catalog, store } = services;

  async function pinOf(
    { name, version: latest, published }: WorkflowRecord,
    version: number | 'published' = latest,
  ): Promise<Pin> {
    if (version !== 'published')
      return catalog.pin(name, version, (await catalog.version({ name, version })).definition);
    if (!published) throw notFound(`published version of ${quoted(name)}`);
    return published.pin;
  }

  return {
    'GET /api/schema.json': () => ({ ...buildJsonSchema() }),

    'GET /api/templates': () =>
      wholeList(
        Object.entries(TEMPLATES).map(([name, definition]) => ({
          name,
          description: descriptionOf(definition),
          definition,
        })),
      ),

    'GET /api/workflows': async ({ query }) =>
      wholeList(
        await Promise.all((await catalog.list(query.archived)).map((record) => summaryOf(catalog, record))),
      ),

    'GET /api/workflows/:name': async ({ params, query, reply }) => {
      const record = await catalog.require(params.name);
      const pin = await pinOf(record, query.version);
      const { definition, children } = await catalog.definitionsOf(pin);
      const findings = await catalog.findings(pin, definition, 'warning');
      reply.header('etag', `"${pin.version}"`);
      return {
        ...(await summaryOf(catalog, record)),
        version: pin.version,
        hash: pin.hash,
        definition,
        children,
        findings,
      };
    },

    'PUT /api/workflows/:name': ({ principal, params, body, request }) => {
      if (Object.keys(body).length === 0)
        throw badRequest('The body must be the definition, and it is empty.');
      return saveDraft(services, principal, params.name, body, expectedVersion(request.headers['if-match']));
    },

    'PATCH /api/workflows/:name': async ({ principal, params, body }) =>
      summaryOf(catalog, await archive(services, principal, params.name, body.archived)),

    'POST /api/workflows/:name/publish': async ({ principal, params, body }) =>
      summaryOf(catalog, await publish(services, principal, params.name, body.hash)),

    'GET /api/workflows/:name/versions': async ({ params, query }) => {
      const { name, published } = await catalog.require(params.name);
      const page = await store.page(versionTable, [['workflow', '=', name]], query);
      return mapList(page, ({ version, hash, created_at, created_by, by_agent }) => {
        const isPublished = version === published?.pin.version;
        return {
          version,
          hash: isPublished ? published.pin.hash : hash,
          created_at,
          created_by,
          by_agent,
          published: isPublished,
        };
      });
    },

    'POST /api/workflows/:name/restore': async ({ principal, params: { name }, body: { version } }) =>
      saveDraft(services, principal, name, (await catalog.version({ name, version })).definition),

    'GET /api/workflows/:name/stats': async ({ params }) =>
      statsOf(store, (await catalog.require(params.name)).name),
  } satisfies Partial<Handlers>;
}
