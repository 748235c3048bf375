import {
  applyExtension,
  compile,
  getBaseName,
  createFinding,
  hasErrors,
  listInvokedWorkflows,
  LIMITS,
  type ChildDefinitions,
  type Definition,
  type Finding,
  type Workflow,
} from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { notFound, HttpError, quoteText } from '../errors.ts';
import { deriveId, numberedId } from '../ids.ts';
import { SYSTEM } from '../people/audit.ts';
import type { Store } from '../store/index.ts';
import type { WorkflowSource } from '../workers/tasks.ts';
import { measureJson } from '../workers/weight.ts';
import type { WorkflowAnalyzer } from './analyzer.ts';
import {
  versionTable,
  workflowTable,
  type PinnedVersion,
  type VersionRecord,
  type VersionRef,
  type WorkflowRecord,
} from './tables.ts';

export interface StartableWorkflow {
  pin: PinnedVersion;
  workflow: Workflow;
  draft: boolean;
}

/** `published` takes nothing else, `any` falls back on the latest draft, and `latest` prefers it. */
export type VersionChoice = 'published' | 'any' | 'latest';

export function invalidWorkflowError(name: string, findings: Finding[]): HttpError {
  const errors = findings.filter(({ severity }) => severity === 'error');
  const told = errors
    .slice(0, 3)
    .map(({ path, message, hint }) => `${path && `${path}: `}${message} ${hint}`);
  return new HttpError(
    422,
    'invalid_workflow',
    `The workflow ${quoteText(name)} has errors. ${told.join(' ')}`,
    findings,
  );
}

/** Two of the workflows that one invokes may each have pinned another version of a third. */
function findVersionClashes({ children }: PinnedVersion): Finding[] {
  const clashing = children.filter(
    ({ name }, index) => children.findIndex((other) => other.name === name) !== index,
  );
  return clashing.map(({ name }) =>
    createFinding(
      'invalid_child',
      [],
      `Two different versions of ${quoteText(name)} would be invoked.`,
      'Publish again each workflow that invokes it.',
    ),
  );
}

const toVersionRef = ({ children, ...ref }: PinnedVersion): VersionRef => ref;

/** Reads workflows, and works out which versions belong together. */
export class WorkflowCatalog {
  readonly #store: Store;
  readonly #versions = new LRUCache<string, VersionRecord>({
    maxSize: 16 * LIMITS.fileBytes,
    sizeCalculation: measureJson,
  });
  readonly #compiled = new LRUCache<string, Workflow>({ max: 200, maxSize: 8 * LIMITS.fileBytes });

  readonly #analyzer: WorkflowAnalyzer;

  constructor(store: Store, analyzer: WorkflowAnalyzer) {
    this.#analyzer = analyzer;
    this.#store = store;
  }

  find(name: string): Promise<WorkflowRecord | undefined> {
    return this.#store.get(workflowTable, deriveId(name));
  }

  async require(name: string): Promise<WorkflowRecord> {
    const record = await this.find(name);
    if (!record) throw notFound(`workflow ${quoteText(name)}`);
    return record;
  }

  async list(archived = false): Promise<WorkflowRecord[]> {
    const records = await this.#store.all(workflowTable);
    return records
      .filter((record) => record.archived === archived)
      .sort((a, b) => a.name.localeCompare(b.name, 'en'));
  }

  async readVersion({
    name,
    version,
    file,
  }: Pick<VersionRef, 'name' | 'version' | 'file'>): Promise<VersionRecord> {
    const id = file ?? numberedId(deriveId(name), version);
    const record = this.#versions.get(id) ?? (await this.#store.get(versionTable, id));
    if (!record) throw notFound(`version ${version} of ${quoteText(name)}`);
    if (!this.#versions.has(id)) this.#versions.set(id, record);
    return record;
  }

  /** The built-in template as this workflow last received it. Undefined if the team made the workflow itself. */
  async readInstalledTemplate({
    name,
    template_version = 1,
  }: WorkflowRecord): Promise<Definition | undefined> {
    const { definition, created_by } = await this.readVersion({ name, version: template_version });
    return created_by.id === SYSTEM.id ? definition : undefined;
  }

  /** The whole workflow that a version extends, if it extends one. */
  async readBase({ base }: Pick<VersionRef, 'base'>): Promise<Definition | undefined> {
    return base && this.readWhole(base);
  }

  /** A version's definition, with what it inherits filled in. */
  async readWhole(ref: VersionRef): Promise<Definition> {
    return applyExtension((await this.readVersion(ref)).definition, await this.readBase(ref));
  }

  /** Pins the published base and children. With `drafts`, one that was never published stands in with its latest draft. */
  async pinVersion(
    name: string,
    version: number,
    definition: Definition,
    drafts?: Map<string, PinnedVersion | undefined>,
    pinFile?: (name: string) => Promise<PinnedVersion | undefined>,
  ): Promise<PinnedVersion> {
    const pinNamed = async (other: string): Promise<PinnedVersion | undefined> => {
      const file = await pinFile?.(other);
      if (file) return file;
      const record = await this.find(other);
      return record?.published?.pin ?? (record && drafts && this.#pinDraft(record, drafts));
    };
    const baseName = getBaseName(definition);
    const basePin = baseName === undefined ? undefined : await pinNamed(baseName);
    const base = basePin && toVersionRef(basePin);
    const whole = applyExtension(definition, await this.readBase({ base }));

    const direct: PinnedVersion[] = [];
    for (const child of listInvokedWorkflows(whole)) {
      const pin = await pinNamed(child);
      if (pin) direct.push(pin);
    }
    const all = direct.flatMap((child) => [toVersionRef(child), ...child.children]);
    const children = [...new Map(all.map((child) => [child.hash + child.name, child])).values()];
    const childHashes = Object.fromEntries(direct.map((child) => [child.name, child.hash]));
    const hash = await this.#analyzer.hash(definition, whole, childHashes, base?.hash);
    return { name, version, hash, children, ...(base && { base }) };
  }

  /** What a run of this version follows. Every definition is whole. */
  async readDefinitions(pin: PinnedVersion): Promise<{ definition: Definition; children: ChildDefinitions }> {
    return { definition: await this.readWhole(pin), children: await this.readChildren(pin) };
  }

  async readSource(pin: PinnedVersion): Promise<WorkflowSource> {
    return { hash: pin.hash, ...(await this.readDefinitions(pin)) };
  }

  async readChildren({ children }: PinnedVersion): Promise<ChildDefinitions> {
    const entries = children.map(async (child) => [child.name, await this.readWhole(child)] as const);
    return Object.fromEntries(await Promise.all(entries));
  }

  /** The workflows that a version extends, directly or through others, as they are written. */
  async #readBases({ base }: VersionRef): Promise<ChildDefinitions> {
    return base
      ? { ...(await this.#readBases(base)), [base.name]: (await this.readVersion(base)).definition }
      : {};
  }

  async validateVersion(
    pin: PinnedVersion,
    { definition, created_by }: Pick<VersionRecord, 'definition' | 'created_by'>,
    missingChild: 'warning' | 'error',
  ): Promise<Finding[]> {
    const [children, bases] = await Promise.all([this.readChildren(pin), this.#readBases(pin)]);
    const options = { name: pin.name, children, bases, missingChild };
    const cacheKey = JSON.stringify([pin, missingChild]);
    return [
      ...findVersionClashes(pin),
      ...(await this.#analyzer.validate(definition, options, created_by.id, cacheKey)),
    ];
  }

  async getCompiled(pin: PinnedVersion): Promise<Workflow> {
    const cached = this.#compiled.get(pin.hash);
    if (cached) return cached;
    const { definition, children } = await this.readDefinitions(pin);
    const workflow = compile(definition, children);
    const size = Math.min(measureJson([definition, children]), 2 * LIMITS.fileBytes);
    this.#compiled.set(pin.hash, workflow, { size });
    return workflow;
  }

  /** What a new run of this name would keep. */
  async requireStartable(name: string, choice: VersionChoice): Promise<StartableWorkflow> {
    const record = await this.require(name);
    const refuse = (code: string, why: string) =>
      new HttpError(409, code, `The workflow ${quoteText(name)} ${why}`);
    if (record.archived) throw refuse('archived', 'is archived. A person can bring it back in the editor.');
    const published = choice === 'latest' ? undefined : record.published?.pin;
    if (!published && choice === 'published')
      throw refuse('unpublished', 'is only a draft. A person must publish it first.');
    return this.toStartable(published ?? (await this.#pinValidDraft(record)), !published);
  }

  async toStartable(pin: PinnedVersion, draft: boolean): Promise<StartableWorkflow> {
    const workflow = await this.getCompiled(pin);
    const why = `The workflow ${quoteText(pin.name)} is internal: only another workflow can invoke it.`;
    if (workflow.meta.internal) throw new HttpError(409, 'internal_workflow', why);
    return { pin, workflow, draft };
  }

  async #pinValidDraft(record: WorkflowRecord): Promise<PinnedVersion> {
    const draft = await this.readVersion(record);
    const pin = await this.pinVersion(
      record.name,
      record.version,
      draft.definition,
      new Map([[record.name, undefined]]),
    );
    const findings = await this.validateVersion(pin, draft, 'error');
    if (hasErrors(findings)) throw invalidWorkflowError(record.name, findings);
    return pin;
  }

  /** A draft that is still being pinned is left out, which ends a cycle; the validator then reports it. */
  async #pinDraft(
    record: WorkflowRecord,
    drafts: Map<string, PinnedVersion | undefined>,
  ): Promise<PinnedVersion | undefined> {
    if (!drafts.has(record.name)) {
      drafts.set(record.name, undefined);
      drafts.set(
        record.name,
        await this.pinVersion(
          record.name,
          record.version,
          (await this.readVersion(record)).definition,
          drafts,
        ),
      );
    }
    return drafts.get(record.name);
  }
}
