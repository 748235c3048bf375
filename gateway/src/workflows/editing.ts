import type { Identity, SavedWorkflow } from '@statewright/api';
import { hasErrors, LIMITS, type Definition } from '@statewright/engine/internal';
import { Problem, quoted } from '../errors.ts';
import { idFor, isoTime, nthId } from '../ids.ts';
import { audit, partyOf, SYSTEM } from '../people/audit.ts';
import type { Services } from '../services.ts';
import type { Write } from '../store/index.ts';
import { invalid } from './catalog.ts';
import { versionTable, workflowTable, type WorkflowRecord } from './tables.ts';

type Author = Identity & { role?: string };

/** One lock for all workflows, since publishing one reads others. */
const editing = <T>({ locks }: Services, work: () => Promise<T>): Promise<T> => locks.hold('workflows', work);

async function commit(
  { store, bus }: Services,
  record: WorkflowRecord,
  ...also: Write[]
): Promise<WorkflowRecord> {
  await store.commit(...also, workflowTable.put(record));
  bus.publish({ type: 'workflow', name: record.name });
  return record;
}

async function nextDraft(
  { catalog }: Services,
  by: Author,
  name: string,
  definition: Definition,
  before?: WorkflowRecord,
) {
  const version = (before?.version ?? 0) + 1;
  const record: WorkflowRecord = { id: idFor(name), name, archived: false, ...before, version };
  const pin = await catalog.pin(name, version, definition);
  const findings = await catalog.findings(pin, definition, 'warning');
  const write = versionTable.create({
    id: nthId(record.id, version),
    workflow: name,
    version,
    hash: pin.hash,
    definition,
    errors: findings.filter(({ severity }) => severity === 'error').length,
    created_at: isoTime(),
    created_by: partyOf(by),
    by_agent: by.role === 'agent' || by.role === 'runner',
  });
  return { record, pin, findings, write };
}

/** `expected` is the latest version as the author knows it, or 0 for none. */
export function saveDraft(
  services: Services,
  by: Author,
  name: string,
  definition: Definition,
  expected?: number,
): Promise<SavedWorkflow> {
  if (Buffer.byteLength(JSON.stringify(definition)) > LIMITS.fileBytes) {
    throw new Problem(413, 'too_large', `A workflow can be at most ${LIMITS.fileBytes / 1024 / 1024} MiB.`);
  }
  return editing(services, async () => {
    const before = await services.catalog.find(name);
    const latest = before?.version ?? 0;
    if (expected !== undefined && expected !== latest) {
      const why = expected === 0 ? 'exists already' : `is at version ${latest}, not ${expected}`;
      throw new Problem(
        412,
        'version_conflict',
        `The workflow ${quoted(name)} ${why}, so nothing was saved.`,
        { version: latest },
      );
    }
    const { record, pin, findings, write } = await nextDraft(services, by, name, definition, before);
    await commit(services, record, write, audit(by, 'workflow.saved', name, { version: pin.version }));
    return { version: pin.version, hash: pin.hash, findings };
  });
}

export function publish(
  services: Services,
  by: Identity,
  name: string,
  hash: string,
): Promise<WorkflowRecord> {
  const { catalog } = services;
  return editing(services, async () => {
    const record = await catalog.require(name);
    const { definition } = await catalog.version(record);
    const pin = await catalog.pin(name, record.version, definition);
    if (pin.hash !== hash) {
      const message = `This is not the hash of ${quoted(name)} now: it, or a workflow that it invokes, has changed. Review it again.`;
      throw new Problem(409, 'hash_changed', message);
    }
    const findings = await catalog.findings(pin, definition, 'error');
    if (hasErrors(findings)) throw invalid(name, findings);
    const published = { pin, at: isoTime(), by: partyOf(by) };
    return commit(
      services,
      { ...record, published },
      audit(by, 'workflow.published', name, { version: pin.version, hash }),
    );
  });
}

export const archive = (
  services: Services,
  by: Identity,
  name: string,
  archived: boolean,
): Promise<WorkflowRecord> =>
  editing(services, async () => {
    const action = archived ? 'workflow.archived' : 'workflow.unarchived';
    return commit(services, { ...(await services.catalog.require(name)), archived }, audit(by, action, name));
  });

/** Publishes each template whose name is free. A workflow of that name, even an archived one, is the team's. */
export async function publishTemplates(
  services: Services,
  templates: Record<string, Definition>,
): Promise<void> {
  for (const [name, definition] of Object.entries(templates)) {
    if (await services.catalog.find(name)) continue;
    const { record, pin, findings, write } = await nextDraft(services, SYSTEM, name, definition);
    const faults = findings.filter(({ severity, code }) => severity === 'error' || code === 'missing_child');
    const isSound = faults.length === 0;
    if (!isSound) {
      const why = faults.map(({ message }) => message).join(' ');
      services.log.warn(`The template ${quoted(name)} is saved as a draft, and not published. ${why}`);
    }
    await commit(
      services,
      { ...record, published: isSound ? { pin, at: isoTime(), by: SYSTEM } : undefined },
      write,
    );
  }
}
