import type { WorkflowDetail, WorkflowSummary } from '@statewright/api';
import {
  buildJsonSchema,
  hashDefinition,
  listInvokedWorkflows,
  TEMPLATES,
  type Definition,
} from '@statewright/engine/internal';
import { badRequest, notFound, quoteText } from '../errors.ts';
import type { Handlers } from '../http/handlers.ts';
import type { Services } from '../services.ts';
import { mapPage, singlePage } from '../store/index.ts';
import type { WorkflowCatalog } from './catalog.ts';
import { setArchived, publishWorkflow, saveDraft, type ExpectedVersion } from './editing.ts';

import { versionTable, type PinnedVersion, type WorkflowRecord } from './tables.ts';

export const getDescription = ({ meta }: Definition): string | null =>
  typeof meta?.description === 'string' ? meta.description : null;

const outlineDefinition = (definition: Definition) => ({
  description: getDescription(definition),
  states: typeof definition.states === 'object' ? Object.keys(definition.states ?? {}).length : 0,
  internal: definition.meta?.internal === true,
});

/** The workflows that a version extends or invokes, and that have since been published with other rules. */
async function listRepublished(catalog: WorkflowCatalog, pin: PinnedVersion): Promise<string[]> {
  const invoked = listInvokedWorkflows(await catalog.readWhole(pin));
  const used = [
    ...(pin.base ? [pin.base] : []),
    ...pin.children.filter(({ name }) => invoked.includes(name)),
  ];
  const records = await Promise.all(used.map(({ name }) => catalog.find(name)));
  const changed = used.filter(({ hash }, index) => records[index]?.published?.pin.hash !== hash);
  return [...new Set(changed.map(({ name }) => name))];
}

async function toWorkflowSummary(catalog: WorkflowCatalog, record: WorkflowRecord): Promise<WorkflowSummary> {
  const { name, version, archived, published } = record;
  const { definition, errors, created_at, created_by } = await catalog.readVersion(record);
  const pin = await catalog.pinVersion(name, version, definition);
  const { hash } = pin;
  return {
    name,
    ...outlineDefinition(await catalog.readWhole(pin)),
    version,
    hash,
    errors,
    published: published
      ? {
          version: published.pin.version,
          hash: published.pin.hash,
          at: published.at,
          by: published.by,
          ...outlineDefinition(await catalog.readWhole(published.pin)),
        }
      : null,
    unpublished_changes: hash !== published?.pin.hash,
    // A change to the base that this workflow overrides leaves the hash as it was, and needs no review.
    needs_review:
      published && hash !== published.pin.hash ? await listRepublished(catalog, published.pin) : [],
    archived,
    updated_at: created_at,
    updated_by: created_by,
  };
}

/** An edited template is never upgraded by itself, so the editor offers what has changed in the built-in one. */
async function findTemplateUpdate(
  catalog: WorkflowCatalog,
  record: WorkflowRecord,
): Promise<WorkflowDetail['template_update']> {
  const after = Object.hasOwn(TEMPLATES, record.name) ? TEMPLATES[record.name] : undefined;
  const before = after && (await catalog.readInstalledTemplate(record));
  return before && hashDefinition(before) !== hashDefinition(after) ? { before, after } : undefined;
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
      const stored = await catalog.readVersion(pin);
      const { definition } = stored;
      const findings = await catalog.validateVersion(pin, stored, 'warning');
      reply.header('etag', `"${pin.version}"`);
      return {
        ...(await toWorkflowSummary(catalog, record)),
        version: pin.version,
        hash: pin.hash,
        definition,
        base: await catalog.readBase(pin),
        children: await catalog.readChildren(pin),
        findings,
        template_update: await findTemplateUpdate(catalog, record),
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
      services.analysisWorkers.run('computeWorkflowStats', [(await catalog.require(params.name)).name], {
        owner: 'reports',
        activity: "Counting this workflow's runs",
        advice: 'Try again when the gateway is less busy.',
      }),
  } satisfies Partial<Handlers>;
}
