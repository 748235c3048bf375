import type { RunSummary } from '@statewright/api';
import { getWaitReason, type RunRecord } from './tables.ts';

export const getEnforcement = (hooked: boolean): RunSummary['enforcement'] => (hooked ? 'hard' : 'advisory');

export const toRunSummary = (record: RunRecord): RunSummary => ({
  id: record.id,
  workflow: record.pin.name,
  version: record.pin.version,
  hash: record.pin.hash,
  draft: record.run.draft,
  state: record.state,
  status: record.run.status,
  waiting_for: getWaitReason(record),
  enforcement: getEnforcement(record.hooked),
  origin: record.origin,
  host: record.host,
  project: record.project,
  repository: record.repository ?? null,
  task: record.task,
  model: record.model,
  owner: record.owner,
  seq: record.seq,
  transitions: record.run.transitions,
  calls: record.calls,
  refusals: record.refusals,
  started_at: record.started_at,
  updated_at: record.updated_at,
  finished_at: record.finished_at,
  ending:
    record.ending ?? (record.finished_at && `It ended in "${record.state}". ${record.reason ?? ''}`.trim()),
  fell_back: record.fell_back ?? false,
});
