import { errorBody, routes, type Route } from '@statewright/api';
import { z } from 'zod';
import { VERSION } from '../version.ts';

const MEDIA_TYPES = { file: 'application/octet-stream', stream: 'text/event-stream', text: 'text/plain' };

function toJsonSchema(schema: z.ZodType, io: 'input' | 'output') {
  const { $schema, ...rest } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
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

function describeResponse({ response }: Route) {
  if (typeof response !== 'string') return jsonContent(toJsonSchema(response, 'output'));
  return { content: { [MEDIA_TYPES[response]]: {} } };
}

const describeOperation = (route: Route) => ({
  summary: route.summary,
  security: route.access === 'public' ? [] : [{ bearer: [] }],
  'x-access': route.access,
  parameters: [...describeParameters(route.params, 'path'), ...describeParameters(route.query, 'query')],
  requestBody: route.body && { required: true, ...jsonContent(toJsonSchema(route.body, 'input')) },
  responses: {
    200: { description: 'Success', ...describeResponse(route) },
    default: { description: 'An error', ...jsonContent({ $ref: '#/components/schemas/Error' }) },
  },
});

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
      schemas: { Error: toJsonSchema(errorBody, 'output') },
    },
  };
}
