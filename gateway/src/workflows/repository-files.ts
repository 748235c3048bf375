// The workflows that a session's repository keeps as files. Until the same content is published, one runs as a draft.
import type { Identity, RepositorySettings } from '@statewright/api';
import { hasErrors, type Definition } from '@statewright/engine/internal';
import { HttpError, quoteText } from '../errors.ts';
import { deriveId, isoTime } from '../ids.ts';
import type { Services } from '../services.ts';
import { invalidWorkflowError, type StartableWorkflow } from './catalog.ts';
import { versionTable, type PinnedVersion } from './tables.ts';

type WorkflowFiles = RepositorySettings['workflow_files'];

/** By name, which is the `id` or else the file's name. A file that cannot be read fails only when it is asked for. */
export async function parseRepositoryWorkflows(
  { analyzer }: Services,
  author: Identity,
  files: WorkflowFiles = [],
): Promise<Map<string, Definition | HttpError>> {
  const workflows = new Map<string, Definition | HttpError>();
  for (const { name: file, text } of files) {
    const refuse = (why: string) => new HttpError(409, 'bad_file', `.statewright/workflows/${file}: ${why}`);
    const found = await analyzer.parse(text, author.id).catch((error: unknown) => {
      if (error instanceof HttpError && error.status === 400) return refuse(error.message);
      throw error;
    });
    const id = found instanceof HttpError ? undefined : found.id;
    const name = typeof id === 'string' && id !== '' ? id : file.replace(/\.\w+$/, '');
    workflows.set(
      name,
      workflows.has(name) ? refuse(`another file there also defines ${quoteText(name)}.`) : found,
    );
  }
  return workflows;
}

/** Undefined if no file has this name. */
export async function findRepositoryWorkflow(
  services: Services,
  author: Identity,
  files: WorkflowFiles,
  name: string,
): Promise<StartableWorkflow | undefined> {
  const { catalog, store } = services;
  const workflows = await parseRepositoryWorkflows(services, author, files);
  // A file that is still being pinned is passed over, so one that extends its own name extends the gateway's.
  const pins = new Map<string, PinnedVersion | undefined>();

  async function pinFile(workflow: string): Promise<PinnedVersion | undefined> {
    const definition = workflows.get(workflow);
    if (definition instanceof HttpError) throw definition;
    if (!definition || pins.has(workflow)) return pins.get(workflow);
    pins.set(workflow, undefined);
    const pin = await catalog.pinVersion(workflow, 0, definition, new Map(), pinFile);
    const published = (await catalog.find(workflow))?.published?.pin;
    pins.set(workflow, published?.hash === pin.hash ? published : await storeFile(pin, definition));
    return pins.get(workflow);
  }

  /** It is no version of the team's workflow, so a branch's edits never replace anyone's draft. */
  async function storeFile(pin: PinnedVersion, definition: Definition): Promise<PinnedVersion> {
    const findings = await catalog.validateVersion(pin, { definition, created_by: author }, 'error');
    if (hasErrors(findings)) throw invalidWorkflowError(pin.name, findings);
    const id = deriveId('file', pin.name, JSON.stringify(definition));
    const saved = { created_at: isoTime(), created_by: author, by_agent: true };
    if (!(await store.get(versionTable, id)))
      await store.commit(
        versionTable.put({ id, workflow: '', version: 0, hash: pin.hash, definition, errors: 0, ...saved }),
      );
    return { ...pin, file: id };
  }

  const pin = await pinFile(name);
  if (!pin) return undefined;
  return pin.file === undefined
    ? catalog.requireStartable(name, 'published')
    : catalog.toStartable(pin, true);
}
