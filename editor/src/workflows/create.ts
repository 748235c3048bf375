import { ApiError } from '@statewright/api/client';
import type { Definition } from '@statewright/engine/internal';
import { api } from '../shell/session.svelte.ts';

export const BLANK: Definition = {
  initial: 'working',
  states: { working: { allowed_tools: ['Read'], on: { DONE: 'done' } }, done: { type: 'final' } },
};

/** Saves the next version after `over`, or else the first. It never replaces what the caller has not seen. */
export async function saveDraft(name: string, body: Definition, over = 0): Promise<void> {
  const headers = { 'if-match': String(over) };
  try {
    await api.request('PUT /api/workflows/:name', { params: { name }, body, headers });
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 412 && over === 0)) throw error;
    throw new Error(`There is a workflow named “${name}” already, perhaps archived. Choose another name.`, {
      cause: error,
    });
  }
}

/** A file is loaded under its `id`, so an `id` must follow the name. */
export const withName = (definition: Definition, name: string): Definition =>
  definition.id === undefined ? definition : { ...definition, id: name };

export const createWorkflow = (name: string, definition: Definition): Promise<void> =>
  saveDraft(name, { ...definition, id: name });
