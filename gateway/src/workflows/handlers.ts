import type { WorkflowSummary } from '@statewright/api';
import { buildJsonSchema, TEMPLATES, type Definition } from '@statewright/engine/internal';
import { badRequest, notFound, quoteText } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Services } from '../services.ts';
import { mapPage, singlePage } from '../store/index.ts';
import { listInvokedNames, type WorkflowCatalog } from './catalog.ts';
import { setArchived, publishWorkflow, saveDraft, type ExpectedVersion } from './editing.ts';
import { computeWorkflowStats } from './stats.ts';
import { versionTable, type PinnedVersion, type WorkflowRecord } from './tables.ts';

export const getDescription = ({ meta }: Definition): string | null =>
  typeof meta?.description === 'string' ? meta.description : null;

const outlineDefinition = (definition: Definition) => ({
  description: getDescription(definition),
  states: typeof definition.states === 'object' ? Object.keys(definition.states ?? {}).length : 0,
  internal: definition.meta?.internal === true,
});

async function listRepublishedChildren(catalog: WorkflowCatalog, pin: PinnedVersion): Promise<string[]> {
  const names = listInvokedNames((await catalog.readVersion(pin)).definition);
  const records = await Promise.all(names.map((name) => catalog.find(name)));
  const pinned = (name: string) => pin.children.find((child) => child.name === name)?.hash;
  return names.filter((name, index) => records[index]?.published?.pin.hash !== pinned(name));
}

async function toWorkflowSummary(catalog: WorkflowCatalog, record: WorkflowRecord): Promise<WorkflowSummary> {
  const { name, version, archived, published } = record;
  const { definition, errors, created_at, created_by } = await catalog.readVersion(record);
  const { hash } = await catalog.pinVersion(name, version, definition);
  return {
    name,
    ...outlineDefinition(definition),
    version,
    hash,
    errors,
    published: published
      ? {
          version: published.pin.version,
          hash: published.pin.hash,
          at: published.at,
          by: published.by,
          ...outlineDefinition((await catalog.readVersion(published.pin)).definition),
        }
      : null,
    unpublished_changes: hash !== published?.pin.hash,
    needs_review: published ? await listRepublishedChildren(catalog, published.pin) : [],
    archived,
    updated_at: created_at,
    updated_by: created_by,
  };
}

function parseIfMatch(header: string | undefined): ExpectedVersion | undefined {
  if (header === undefined) return undefined;
  if (header === '*') return 'any';
  const digits = /^(?:W\/)?"?(\d{1,9})"?$/.exec(header)?.[1];
  if (digits === undefined)
    throw badRequest(
      'If-Match must be the number of the version that was edited, 0 for a new workflow, or * for any version.',
    );
  return Number(digits);
}

export function createWorkflowHandlers(services: Services) {
  const { catalog, store } = services;

  async function pinRequestedVersion(
    { name, version: latest, published }: WorkflowRecord,
    version: number | 'published' = latest,
  ): Promise<PinnedVersion> {
    if (version !== 'published')
      return catalog.pinVersion(name, version, (await catalog.readVersion({ name, version })).definition);
    if (!published) throw notFound(`published version of ${quoteText(name)}`);
    return published.pin;
  }

  return {
    'GET /api/schema.json': () => ({ ...buildJsonSchema() }),

    'GET /api/templates': () =>
      singlePage(
        Object.entries(TEMPLATES).map(([name, definition]) => ({
          name,
          description: getDescription(definition),
          definition,
        })),
      ),

    'GET /api/workflows': async ({ query }) =>
      singlePage(
        await Promise.all(
          (await catalog.list(query.archived)).map((record) => toWorkflowSummary(catalog, record)),
        ),
      ),

    'GET /api/workflows/:name': async ({ params, query, reply }) => {
      const record = await catalog.require(params.name);
      const pin = await pinRequestedVersion(record, query.version);
      const { definition, children } = await catalog.readDefinitions(pin);
      const findings = await catalog.validateVersion(pin, definition, 'warning');
      reply.header('etag', `"${pin.version}"`);
      return {
        ...(await toWorkflowSummary(catalog, record)),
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
      return saveDraft(services, principal, params.name, body, parseIfMatch(request.headers['if-match']));
    },

    'PATCH /api/workflows/:name': async ({ principal, params, body }) =>
      toWorkflowSummary(catalog, await setArchived(services, principal, params.name, body.archived)),

    'POST /api/workflows/:name/publish': async ({ principal, params, body }) =>
      toWorkflowSummary(catalog, await publishWorkflow(services, principal, params.name, body.hash)),

    'GET /api/workflows/:name/versions': async ({ params, query }) => {
      const { name, published } = await catalog.require(params.name);
      const page = await store.page(versionTable, [['workflow', '=', name]], query);
      return mapPage(page, ({ version, hash, created_at, created_by, by_agent }) => {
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
      saveDraft(services, principal, name, (await catalog.readVersion({ name, version })).definition),

    'GET /api/workflows/:name/stats': async ({ params }) =>
      computeWorkflowStats(store, (await catalog.require(params.name)).name),
  } satisfies Partial<Handlers>;
}
