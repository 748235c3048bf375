import { z } from 'zod';
import { definitionSchema } from '../language/schema.ts';

/** The JSON Schema of a bare definition, for completion in editors and for agents that write workflows. */
export const buildJsonSchema = (): Record<string, unknown> => ({
  title: 'Statewright workflow',
  description: 'A state machine that says what an agent may do in each phase of its work.',
  ...z.toJSONSchema(definitionSchema, { target: 'draft-7', io: 'input' }),
});

/** In an extension any key can be left out or be null, and a list can be written as a change to the inherited one. */
export const buildExtensionSchema = (): Record<string, unknown> => ({
  title: 'Statewright workflow that extends another',
  ...z.toJSONSchema(definitionSchema, {
    target: 'draft-7',
    io: 'input',
    override({ jsonSchema: node }) {
      delete node.required;
      if (typeof node.additionalProperties === 'object')
        node.additionalProperties = { anyOf: [node.additionalProperties, { type: 'null' }] };
      if (node.type !== 'array') return;
      const list = { type: 'array', items: node.items };
      Object.assign(node, {
        type: ['array', 'object'],
        properties: { add: list, remove: list },
        additionalProperties: false,
      });
    },
  }),
  required: ['extends'],
});
