import { z } from 'zod';
import { byName, jsonObject, flag, id, listPage, paging } from '../schemas/common.ts';
import {
  definition,
  savedWorkflow,
  workflowTemplate,
  versionSummary,
  workflowDetail,
  workflowStats,
  workflowSummary,
} from '../schemas/workflows.ts';
import { AUTHORS, PEOPLE, PEOPLE_AND_CI, type RouteTable } from './route.ts';

const version = z.coerce.number<number>().int().min(1);

export const workflowRoutes = {
  'GET /api/schema.json': {
    operationId: 'getWorkflowSchema',
    summary: 'The JSON Schema of a workflow',
    access: 'public',
    response: jsonObject,
  },
  'GET /api/templates': {
    operationId: 'listTemplates',
    summary: 'The built-in workflows',
    access: AUTHORS,
    response: listPage(workflowTemplate),
  },
  'GET /api/workflows': {
    operationId: 'listWorkflows',
    summary: 'List workflows by name',
    access: AUTHORS,
    query: z.object({ archived: flag.optional().describe('List the archived ones instead') }),
    response: listPage(workflowSummary),
  },
  'GET /api/workflows/:name': {
    operationId: 'getWorkflow',
    summary: 'Read the latest version, a numbered one, or the published one with the children that it pins',
    access: AUTHORS,
    params: byName,
    query: z.object({ version: z.union([z.literal('published'), version]).optional() }),
    response: workflowDetail,
  },
  'PUT /api/workflows/:name': {
    operationId: 'saveWorkflow',
    summary:
      'Save a draft. With If-Match, 412 unless that is the latest version; 0 means that there is none, and * that there is one. Without it, an unchanged definition makes no new version.',
    access: AUTHORS,
    params: byName,
    headers: { 'If-Match': 'The version that was edited, 0 or *' },
    body: definition,
    workflowFile: true,
    response: savedWorkflow,
  },
  'PATCH /api/workflows/:name': {
    operationId: 'archiveWorkflow',
    summary: 'Archive a workflow, so that no new run starts in it, or bring it back',
    access: PEOPLE,
    params: byName,
    body: z.object({ archived: z.boolean() }),
    response: workflowSummary,
  },
  'POST /api/workflows/:name/publish': {
    operationId: 'publishWorkflow',
    summary:
      'Publish the latest version. 409 if it or its children no longer match the hash, 422 while it has errors.',
    access: PEOPLE_AND_CI,
    params: byName,
    body: z.object({ hash: id }),
    response: workflowSummary,
  },
  'GET /api/workflows/:name/versions': {
    operationId: 'listWorkflowVersions',
    summary: 'List versions, newest first',
    access: AUTHORS,
    params: byName,
    query: paging,
    response: listPage(versionSummary),
  },
  'POST /api/workflows/:name/restore': {
    operationId: 'restoreWorkflowVersion',
    summary: 'Save an earlier version as a new draft',
    access: PEOPLE,
    params: byName,
    body: z.object({ version }),
    response: savedWorkflow,
  },
  'GET /api/workflows/:name/stats': {
    operationId: 'getWorkflowStats',
    summary: 'Which rules refuse most, and where runs stall',
    access: PEOPLE,
    params: byName,
    response: workflowStats,
  },
} satisfies RouteTable;
