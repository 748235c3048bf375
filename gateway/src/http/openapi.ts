import { errorBody, routes, type Route } from '@statewright/api';
import { z } from 'zod';
import { VERSION } from '../version.ts';

function jsonSchemaOf(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return rest;
}

const json = (schema: object) => ({ content: { 'application/json': { schema } } });

function parametersOf(schema: z.ZodObject | undefined, place: 'path' | 'query') {
  const { properties = {}, required = [] } = schema ? jsonSchemaOf(schema, 'input') : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

function responseOf({ response }: Route) {
  if (typeof response !== 'string') return json(jsonSchemaOf(response, 'output'));
  return { content: { [response === 'file' ? 'application/octet-stream' : 'text/event-stream']: {} } };
}

const operationOf = (route: Route) => ({
  summary: route.summary,
  security: route.access === 'public' ? [] : [{ bearer: [] }],
  'x-access': route.access,
  parameters: [...parametersOf(route.params, 'path'), ...parametersOf(route.query, 'query')],
  requestBody: route.body && { required: true, ...json(jsonSchemaOf(route.body, 'input')) },
  responses: {
    200: { description: 'Success', ...responseOf(route) },
    default: { description: 'An error', ...json({ $ref: '#/components/schemas/Error' }) },
  },
});

export function openApiDocument() {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const [name, route] of Object.entries(routes)) {
    const [method = '', path = ''] = name.split(' ');
    (paths[path.replace(/:(\w+)/g, '{$1}')] ??= {})[method.toLowerCase()] = operationOf(route);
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
      schemas: { Error: jsonSchemaOf(errorBody, 'output') },
    },
  };
}
