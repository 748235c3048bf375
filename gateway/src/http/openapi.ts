import { jsonObject, listNamedSchemas, routes, type Route } from '@statewright/api';
import { z } from 'zod';
import { VERSION } from '../version.ts';
import engineSchemas from './engine-schemas.json' with { type: 'json' };

const MEDIA_TYPES = { file: 'application/octet-stream', stream: 'text/event-stream', text: 'text/plain' };

const NAMES = new Map<unknown, string>(
  Object.entries(listNamedSchemas()).map(([name, schema]) => [schema, name]),
);

const refer = (name: string) => ({ $ref: `#/components/schemas/${name}` });

/** A named part of a response becomes a reference, unless it is `defined` itself. */
function toJsonSchema(schema: z.ZodType, io: 'input' | 'output', defined?: z.ZodType) {
  const { $schema, ...rest } = z.toJSONSchema(schema, {
    io,
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema: node }) {
      if (io === 'input') return;
      // A later release may add fields, and a client must not refuse them.
      if (node.additionalProperties === false) delete node.additionalProperties;
      const name = (node.component as string | undefined) ?? NAMES.get(zodSchema);
      if (!name || zodSchema === (defined as unknown)) return;
      for (const key of Object.keys(node)) if (key !== 'description') Reflect.deleteProperty(node, key);
      Object.assign(node, refer(name));
    },
  });
  return rest;
}

const jsonContent = (schema: object) => ({ content: { 'application/json': { schema } } });

function describeParameters(schema: z.ZodObject | undefined, place: 'path' | 'query') {
  const { properties = {}, required = [] } = schema ? toJsonSchema(schema, 'input') : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

const describeHeaders = ({ headers = {} }: Route) =>
  Object.entries(headers).map(([name, description]) => ({
    name,
    in: 'header',
    description,
    schema: { type: 'string' },
  }));

function describeBody({ body, uncheckedBody }: Route) {
  const schema = uncheckedBody ? jsonObject : body;
  return schema && { required: true, ...jsonContent(toJsonSchema(schema, 'input')) };
}

function describeResponse({ response }: Route) {
  if (typeof response !== 'string') return jsonContent(toJsonSchema(response, 'output'));
  const schema = { type: 'string', ...(response === 'file' && { format: 'binary' }) };
  return { content: { [MEDIA_TYPES[response]]: { schema } } };
}

const describeOperation = (route: Route) => ({
  operationId: route.operationId,
  summary: route.summary,
  security: route.access === 'public' ? [] : [{ bearer: [] }],
  'x-access': route.access,
  parameters: [
    ...describeParameters(route.params, 'path'),
    ...describeParameters(route.query, 'query'),
    ...describeHeaders(route),
  ],
  requestBody: describeBody(route),
  responses: {
    200: { description: 'Success', ...describeResponse(route) },
    default: { description: 'An error', ...jsonContent(refer('Error')) },
  },
});

const describeNamedSchemas = () =>
  Object.fromEntries(
    Object.entries(listNamedSchemas()).map(([name, schema]) => [
      name,
      toJsonSchema(schema, 'output', schema),
    ]),
  );

export function buildOpenApiDocument() {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const [name, route] of Object.entries(routes)) {
    const [method = '', path = ''] = name.split(' ');
    (paths[path.replace(/:(\w+)/g, '{$1}')] ??= {})[method.toLowerCase()] = describeOperation(route);
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Statewright gateway',
      version: VERSION,
      description: '`x-access` lists the roles that may call an operation.',
    },
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      schemas: { ...describeNamedSchemas(), ...engineSchemas },
    },
  };
}
