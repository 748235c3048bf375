import { workflowName } from '@statewright/api';
import { takeSnapshot } from '@statewright/engine/internal';
import { z } from 'zod';
import { HttpError } from '../../errors.ts';
import { parseWithSchema } from '../../http/parse.ts';
import { getEnforcement } from '../../runs/views.ts';
import type { Services } from '../../services.ts';
import { saveDraft } from '../../workflows/editing.ts';

import { getDescription } from '../../workflows/handlers.ts';
import { findCurrentRun, type ToolCaller } from '../caller.ts';
import { defineTool, runIdArgument, isPausedOrAbandoned } from './tool.ts';
import { parseRepositoryWorkflows } from '../../workflows/repository-files.ts';

/** What the key could load now. */
export async function listLoadableWorkflows({ catalog }: Services, { key }: Pick<ToolCaller, 'key'>) {
  const records = (await catalog.list()).filter(({ name }) => name === (key.workflow ?? name));
  const versions = await Promise.all(
    records.map(async (record) => {
      const pin = record.published?.pin;
      const { definition, errors } = await catalog.readVersion(pin ?? record);
      return { record, errors, definition: pin ? await catalog.readWhole(pin) : definition };
    }),
  );
  return versions
    .filter(
      ({ record, definition, errors }) => (record.published || errors === 0) && !definition.meta?.internal,
    )
    .map(({ record, definition }) => ({
      name: record.name,
      description: getDescription(definition),
      draft: !record.published,
    }));
}

/** The names of the workflows that the caller's repository keeps as files. */
async function listRepositoryWorkflows(services: Services, { key, session }: ToolCaller): Promise<string[]> {
  if (!session || key.workflow !== undefined) return [];
  const files = await services.sessions.withSession(
    key,
    session,
    (context) => context.session.settings?.workflow_files,
  );
  const workflows = [...(await parseRepositoryWorkflows(services, key.owner, files))];
  return workflows
    .filter(([, found]) => !(found instanceof HttpError) && !found.meta?.internal)
    .map(([name]) => name);
}

export const workflowTools = [
  defineTool('list_workflows', {
    description: 'The workflows that can be loaded.',
    input: {},
    readOnly: true,
    async run(services, caller) {
      const [workflows, current] = await Promise.all([
        listLoadableWorkflows(services, caller),
        findCurrentRun(services, caller),
      ]);
      return {
        workflows: [
          ...new Set([
            ...workflows.map(({ name }) => name),
            ...(await listRepositoryWorkflows(services, caller)),
          ]),
        ],
        active: current && !isPausedOrAbandoned(current) ? current.record.pin.name : null,
        descriptions: Object.fromEntries(
          workflows.flatMap(({ name, description }) => (description ? [[name, description]] : [])),
        ),
        drafts: workflows.filter(({ draft }) => draft).map(({ name }) => name),
      };
    },
  }),

  defineTool('get_workflow', {
    description: "A workflow's definition.",
    input: { name: z.string() },
    readOnly: true,
    async run({ catalog }, _caller, { name }) {
      const record = await catalog.require(name);
      const { definition, version } = await catalog.readVersion(record.published?.pin ?? record);
      return {
        name,
        version,
        published: record.published !== undefined,
        latest_version: record.version,
        definition,
      };
    },
  }),

  defineTool('create_workflow', {
    description:
      'Save a workflow as a draft, and get its findings. A person publishes it. get_workflow gives examples.',
    input: {
      name: z.string(),
      definition: z.unknown().meta({ type: 'object' }),
      overwrite: z.boolean().optional().describe('Add a draft to a name that exists'),
    },
    async run(services, { key }, { name, definition, overwrite }) {
      parseWithSchema(workflowName, name, 'name');
      // Models often send a definition as text.
      const text = typeof definition === 'string' ? definition : JSON.stringify(definition ?? null);
      const saved = await saveDraft(
        services,
        key,
        name,
        await services.analyzer.parse(text, key.id),
        overwrite ? undefined : 0,
      ).catch((error: unknown) => {
        if (!(error instanceof HttpError) || error.code !== 'version_conflict') throw error;
        throw new HttpError(409, 'exists', `${error.message} Choose another name, or send overwrite: true.`);
      });
      const valid = saved.findings.every(({ severity }) => severity !== 'error');
      const findings = saved.findings.map(({ severity, code, path, message, hint }) => ({
        severity,
        code,
        path,
        message,
        hint,
      }));
      const next = valid
        ? `A person can review and publish it at ${services.links.workflow(name)}`
        : 'Mend the errors, and save again with overwrite: true.';
      return { created: name, version: saved.version, draft: true, valid, findings, next };
    },
  }),

  defineTool('get_status', {
    description: 'Which workflow and state are active, in short.',
    input: { run_id: runIdArgument },
    readOnly: true,
    async run(services, caller) {
      const [workflows, found] = await Promise.all([
        listLoadableWorkflows(services, caller),
        findCurrentRun(services, caller),
      ]);
      const current = found && !isPausedOrAbandoned(found) ? found : undefined;
      const view = current && takeSnapshot(current.workflow, current.record.run, current.actor);
      return {
        active_workflow: current?.record.pin.name ?? null,
        current_state: view?.state ?? null,
        iteration: view?.iteration ?? 0,
        transition_count: view?.transition_count ?? 0,
        is_final: view?.is_final ?? false,
        status: found?.record.run.status,
        run_id: found?.record.id,
        enforcement: current && getEnforcement(current.hooked),
        available_workflows: workflows.map(({ name }) => name),
      };
    },
  }),
];
