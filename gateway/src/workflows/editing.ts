import type { Identity, SavedWorkflow } from '@statewright/api';
import { hasErrors, hashDefinition, LIMITS, type Definition } from '@statewright/engine/internal';
import { HttpError, quoteText } from '../errors.ts';
import { deriveId, isoTime, numberedId } from '../ids.ts';
import { auditWrite, toIdentity, SYSTEM } from '../people/audit.ts';
import type { Services } from '../services.ts';
import type { Write } from '../store/index.ts';
import { invalidWorkflowError } from './catalog.ts';
import { versionTable, workflowTable, type WorkflowRecord } from './tables.ts';

type Author = Identity & { role?: string };

/** Each workflow has its own lock, so that a slow validation holds up no other. Its children are pinned by version. */
const withWorkflowLock = <T>({ locks }: Services, name: string, work: () => Promise<T>): Promise<T> =>
  locks.withLock(`workflow ${name}`, work);

async function commitWorkflow(
  { store, bus }: Services,
  record: WorkflowRecord,
  ...extraWrites: Write[]
): Promise<WorkflowRecord> {
  await store.commit(...extraWrites, workflowTable.put(record));
  bus.publish({ type: 'workflow', name: record.name });
  return record;
}

async function prepareDraft(
  { catalog }: Services,
  by: Author,
  name: string,
  definition: Definition,
  before?: WorkflowRecord,
) {
  const version = (before?.version ?? 0) + 1;
  const record: WorkflowRecord = { id: deriveId(name), name, archived: false, ...before, version };
  const pin = await catalog.pinVersion(name, version, definition);
  const findings = await catalog.validateVersion(pin, { definition, created_by: by }, 'warning');
  const write = versionTable.create({
    id: numberedId(record.id, version),
    workflow: name,
    version,
    hash: pin.hash,
    definition,
    errors: findings.filter(({ severity }) => severity === 'error').length,
    created_at: isoTime(),
    created_by: toIdentity(by),
    by_agent: by.role === 'agent' || by.role === 'runner',
  });
  return { record, pin, findings, write };
}

/** The latest version as the author knows it: 0 for none, or `any` if the workflow only has to exist. */
export type ExpectedVersion = number | 'any';

function describeMismatch(expected: ExpectedVersion | undefined, latest: number): string | undefined {
  if (expected === 'any') return latest === 0 ? 'does not exist' : undefined;
  if (expected === undefined || expected === latest) return undefined;
  return expected === 0 ? 'exists already' : `is at version ${latest}, not ${expected}`;
}

export function saveDraft(
  services: Services,
  by: Author,
  name: string,
  definition: Definition,
  expected?: ExpectedVersion,
): Promise<SavedWorkflow> {
  if (Buffer.byteLength(JSON.stringify(definition)) > LIMITS.fileBytes) {
    throw new HttpError(413, 'too_large', `A workflow can be at most ${LIMITS.fileBytes / 1024 / 1024} MiB.`);
  }
  return withWorkflowLock(services, name, async () => {
    const before = await services.catalog.find(name);
    const latest = before?.version ?? 0;
    const why = describeMismatch(expected, latest);
    if (why) {
      throw new HttpError(
        412,
        'version_conflict',
        `The workflow ${quoteText(name)} ${why}, so nothing was saved.`,
        { version: latest },
      );
    }
    const { record, pin, findings, write } = await prepareDraft(services, by, name, definition, before);
    // CI pushes every file on every merge. An editor names the version that it saves over.
    const saved = before && expected === undefined && (await services.catalog.readVersion(before));
    if (saved && saved.hash === pin.hash && JSON.stringify(saved.definition) === JSON.stringify(definition))
      return { version: latest, hash: pin.hash, findings };
    await commitWorkflow(
      services,
      record,
      write,
      auditWrite(by, 'workflow.saved', name, { version: pin.version }),
    );
    return { version: pin.version, hash: pin.hash, findings };
  });
}

export function publishWorkflow(
  services: Services,
  by: Identity,
  name: string,
  hash: string,
): Promise<WorkflowRecord> {
  const { catalog } = services;
  return withWorkflowLock(services, name, async () => {
    const record = await catalog.require(name);
    const draft = await catalog.readVersion(record);
    const pin = await catalog.pinVersion(name, record.version, draft.definition);
    if (pin.hash !== hash) {
      const message = `This is not the hash of ${quoteText(name)} now: it, or a workflow that it extends or invokes, has changed. Review it again.`;
      throw new HttpError(409, 'hash_changed', message);
    }
    if (record.published?.pin.version === pin.version && record.published.pin.hash === hash) return record;
    const findings = await catalog.validateVersion(pin, draft, 'error');
    if (hasErrors(findings)) throw invalidWorkflowError(name, findings);
    const published = { pin, at: isoTime(), by: toIdentity(by) };
    return commitWorkflow(
      services,
      { ...record, published },
      auditWrite(by, 'workflow.published', name, { version: pin.version, hash }),
    );
  });
}

export const setArchived = (
  services: Services,
  by: Identity,
  name: string,
  archived: boolean,
): Promise<WorkflowRecord> =>
  withWorkflowLock(services, name, async () => {
    const action = archived ? 'workflow.archived' : 'workflow.unarchived';
    return commitWorkflow(
      services,
      { ...(await services.catalog.require(name)), archived },
      auditWrite(by, action, name),
    );
  });

/** Whether a workflow is an older template that nobody has edited. Moving its states about is no edit. */
async function isOutdatedTemplate(
  { catalog }: Services,
  record: WorkflowRecord,
  template: Definition,
): Promise<boolean> {
  const installed = await catalog.readInstalledTemplate(record);
  if (!installed || hashDefinition(installed) === hashDefinition(template)) return false;
  const inUse = await Promise.all(
    [record, record.published?.pin ?? record].map((ref) => catalog.readVersion(ref)),
  );
  return inUse.every(({ definition }) => hashDefinition(definition) === hashDefinition(installed));
}

/** Publishes each template whose name is free, or is held by an older copy that the team has not edited. */
export async function publishTemplates(
  services: Services,
  templates: Record<string, Definition>,
): Promise<void> {
  for (const [name, definition] of Object.entries(templates)) {
    const before = await services.catalog.find(name);
    if (before && !(await isOutdatedTemplate(services, before, definition))) continue;
    const { record, pin, findings, write } = await prepareDraft(services, SYSTEM, name, definition, before);
    const faults = findings.filter(({ severity, code }) => severity === 'error' || code === 'missing_child');
    const isSound = faults.length === 0;
    if (!isSound) {
      const why = faults.map(({ message }) => message).join(' ');
      services.log.warn(`The template ${quoteText(name)} is saved as a draft, and not published. ${why}`);
    }
    await commitWorkflow(
      services,
      {
        ...record,
        template_version: pin.version,
        published: isSound ? { pin, at: isoTime(), by: SYSTEM } : before?.published,
      },
      write,
      ...(before && isSound
        ? [auditWrite(SYSTEM, 'workflow.published', name, { version: pin.version, hash: pin.hash })]
        : []),
    );
  }
}
