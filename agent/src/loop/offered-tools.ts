import {
  offersTool,
  listsTool,
  type FieldDefinition,
  type RunSnapshot,
  type State,
} from '@statewright/engine/internal';
import type { JsonSchema, ToolSpec } from '../model/model.ts';
import { LOCAL_TOOLS } from '../tools/index.ts';
import type { FileListing } from '../workdir/operations.ts';

export const TRANSITION_TOOL = 'transition';

export const listEvents = ({ transitions }: RunSnapshot): string[] => [
  ...new Set(transitions.map(({ event }) => event)),
];

function toFieldSchema({ type, description, enum: choices }: FieldDefinition): JsonSchema {
  return {
    type: type === 'file' ? 'string' : type,
    ...(description && { description }),
    ...(choices && { enum: choices }),
  };
}

export function buildTransitionToolSpec(view: RunSnapshot): ToolSpec {
  const fields = Object.entries(view.output ?? {});
  const data = view.output && {
    properties: Object.fromEntries(fields.map(([name, field]) => [name, toFieldSchema(field)])),
    required: fields.map(([name]) => name),
  };
  return {
    name: TRANSITION_TOOL,
    description: 'Leave this state by sending one of its events.',
    parameters: {
      type: 'object',
      properties: { event: { type: 'string', enum: listEvents(view) }, data: { type: 'object', ...data } },
      required: fields.length > 0 ? ['event', 'data'] : ['event'],
    },
  };
}

/** Other hosts read through the shell, so the engine lets Bash read wherever Read may. Here Grep and Glob do that. */
const needsBash = (state: State): boolean => (state.allows?.('Bash') ?? true) || state.exitChecks.length > 0;

export function listOfferedTools(state: State, proxied: ToolSpec[] = []): ToolSpec[] {
  const local = LOCAL_TOOLS.map(({ spec }) => spec).filter(({ name }) => offersTool(state, name));
  return [
    ...local.filter(({ name }) => name !== 'Bash' || needsBash(state)),
    ...proxied.filter(({ name }) => listsTool(state, name) && offersTool(state, name)),
  ];
}

/** Narrows `file_path` to the files of a small project, so that a model whose reply must fit the schema cannot invent a path. */
export function restrictToExistingFiles(tools: ToolSpec[], { files, complete }: FileListing): ToolSpec[] {
  if (!complete || files.length === 0) return tools;
  const real = { type: 'string', enum: files };
  return tools.map((tool) => {
    if (!['Read', 'Edit', 'Grep', 'Glob'].includes(tool.name)) return tool;
    const { path: _path, glob: _glob, ...kept } = tool.parameters.properties as JsonSchema;
    const properties = 'file_path' in kept ? { ...kept, file_path: real } : kept;
    return { ...tool, parameters: { ...tool.parameters, properties } };
  });
}
