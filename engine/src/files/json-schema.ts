import { z } from 'zod';
import { definitionSchema } from '../language/schema.ts';

/** The JSON Schema of a bare definition, for completion in editors and for agents that write workflows. */
export const buildJsonSchema = (): Record<string, unknown> => ({
  title: 'Statewright workflow',
  description: 'A state machine that says what an agent may do in each phase of its work.',
  ...z.toJSONSchema(definitionSchema, { target: 'draft-7', io: 'input' }),
});
