import { writeFile } from 'node:fs/promises';
import type { WorkflowSummary } from '@statewright/api';
import { ApiError } from '@statewright/api/client';
import {
  applyExtension,
  getBaseName,
  hasErrors,
  listInvokedWorkflows,
  resolveDefinition,
  type ChildDefinitions,
  type Definition,
} from '@statewright/engine/internal';
import {
  collectFindings,
  formatFinding,
  readWorkflowFiles,
  type WorkflowFileArgument,
} from '../language/files.ts';
import { withGateway, type GatewayFlags } from './connect.ts';
import {
  escapeForTerminal,
  printResult,
  printJson,
  printLines,
  printList,
  formatTime,
} from '../terminal/output.ts';
import { isInteractive, confirmOrThrow } from '../terminal/prompt.ts';
import { printPublishReview } from './review.ts';

type PushOptions = GatewayFlags & { publish?: boolean };

function describeDraft({
  unpublished_changes,
  version,
  errors,
  needs_review,
}: WorkflowSummary): string | null {
  if (errors > 0) return `${version}, with errors`;
  if (needs_review.length > 0) return `${version}, uses a newer ${needs_review.join(', ')}`;
  return unpublished_changes ? `${version}` : null;
}

export const listWorkflows = (options: GatewayFlags) =>
  withGateway(options, 'agent', async (api) =>
    printList(
      options,
      await api.all('GET /api/workflows'),
      {
        NAME: (workflow) => workflow.name,
        PUBLISHED: (workflow) => workflow.published?.version,
        DRAFT: describeDraft,
        UPDATED: (workflow) => formatTime(workflow.updated_at),
        DESCRIPTION: (workflow) => workflow.description,
      },
      'There are no workflows. Add one with: statewright workflows push FILE',
    ),
  );

/** The published workflows that the files extend. A team may have changed a template, so the gateway's copy counts. */
async function fetchBases(files: WorkflowFileArgument[], options: PushOptions): Promise<ChildDefinitions> {
  const names = files.flatMap(({ workflows }) =>
    workflows.flatMap(({ definition }) => getBaseName(definition) ?? []),
  );
  const bases = new Map<string, Definition>();
  if (names.length === 0) return {};
  await withGateway(options, options.publish ? 'person' : 'agent', async (api) => {
    for (const name of new Set(names)) {
      try {
        const { definition, base } = await api.request('GET /api/workflows/:name', {
          params: { name },
          query: { version: 'published' },
        });
        bases.set(name, applyExtension(definition, base));
      } catch (error) {
        // The validator reports a base that is not among the files either.
        if (!(error instanceof ApiError && error.status === 404)) throw error;
      }
    }
  });
  return Object.fromEntries(bases);
}

/** The files' workflows by name. Nothing is pushed unless all of them are sound. */
function listDefinitions(files: WorkflowFileArgument[], bases: ChildDefinitions): Map<string, Definition> {
  const findings = collectFindings(files, bases);
  // An invoked workflow that is not among the files may well be on the gateway.
  for (const found of findings)
    if (found.severity !== 'notice' && found.code !== 'missing_child') console.error(formatFinding(found));
  if (hasErrors(findings)) throw new Error('Nothing was pushed. Correct the errors above first.');

  const definitions = new Map<string, Definition>();
  for (const file of files)
    for (const [index, found] of file.workflows.entries()) {
      const name = (index === 0 && file.name) || found.name;
      if (definitions.has(name))
        throw new Error(
          `Nothing was pushed: two workflows are named "${escapeForTerminal(name)}". Rename one with NAME=FILE.`,
        );
      definitions.set(name, found.definition as Definition);
    }
  return definitions;
}

/** Publishing pins the base and the children as they are then, so they go first. Validation has ruled out cycles. */
function sortDependenciesFirst(
  definitions: Map<string, Definition>,
  bases: ChildDefinitions,
): Map<string, Definition> {
  const known = { ...bases, ...Object.fromEntries(definitions) };
  const ordered = new Map<string, Definition>();
  function visit(name: string): void {
    const definition = definitions.get(name);
    if (!definition || ordered.has(name)) return;
    const baseName = getBaseName(definition);
    if (baseName !== undefined) visit(baseName);
    listInvokedWorkflows(resolveDefinition(definition, known)).forEach(visit);
    ordered.set(name, definition);
  }
  [...definitions.keys()].forEach(visit);
  return ordered;
}

export async function pushWorkflows(args: string[], options: PushOptions): Promise<void> {
  const files = await readWorkflowFiles(args);
  const bases = await fetchBases(files, options);
  const definitions = sortDependenciesFirst(listDefinitions(files, bases), bases);
  const published = options.publish === true;
  await withGateway(options, published ? 'ci' : 'agent', async (api) => {
    const pushed = [];
    for (const [name, body] of definitions) {
      const saved = await api.request('PUT /api/workflows/:name', { params: { name }, body });
      if (published)
        await api.request('POST /api/workflows/:name/publish', {
          params: { name },
          body: { hash: saved.hash },
        });
      pushed.push({ name, ...saved, published });
      if (!options.json)
        printLines([`${name}: version ${saved.version} is ${published ? 'published' : 'a draft'}.`]);
    }
    if (options.json) printJson(pushed);
  });
}

interface PullOptions extends GatewayFlags {
  published?: boolean;
  at?: number;
  force?: boolean;
}

export const pullWorkflow = (name: string, file: string | undefined, options: PullOptions) =>
  withGateway(options, 'agent', async (api) => {
    const query = { version: options.at ?? (options.published ? ('published' as const) : undefined) };
    const detail = await api.request('GET /api/workflows/:name', { params: { name }, query });
    // The wrapper keeps the name, so that pushing the file back updates this workflow and no other.
    const content =
      detail.definition.id === name ? detail.definition : { name, definition: detail.definition };
    if (file === undefined) return printJson(options.json ? detail : content);

    await writeFile(file, `${JSON.stringify(content, null, 2)}\n`, {
      flag: options.force ? 'w' : 'wx',
    }).catch((error: NodeJS.ErrnoException) => {
      throw error.code === 'EEXIST' ? new Error(`${file} exists. Add --force to replace it.`) : error;
    });
    printResult(options, detail, [`Wrote version ${detail.version} of ${name} to ${file}.`]);
  });

export const publishWorkflow = (name: string, options: GatewayFlags & { hash?: string; yes?: boolean }) =>
  withGateway(options, 'ci', async (api) => {
    const params = { name };
    const latest = await api.request('GET /api/workflows/:name', { params });
    if (isInteractive() && !options.yes && !options.json && latest.errors === 0) {
      const query = { version: 'published' as const };
      printPublishReview(
        latest,
        latest.published && (await api.request('GET /api/workflows/:name', { params, query })),
      );
      await confirmOrThrow(
        escapeForTerminal(
          `Publish version ${latest.version} of ${name}, saved by ${latest.updated_by.name}?`,
        ),
      );
    }
    const body = { hash: options.hash ?? latest.hash };
    const workflow = await api.request('POST /api/workflows/:name/publish', { params, body });
    printResult(options, workflow, [`${name}: version ${workflow.version} is published.`]);
  });
