import { isObject } from '@statewright/client';
import { z } from 'zod';
import { UsageError } from '../errors.ts';
import { routingSchema, type RunnerSettings } from '../settings.ts';
import { dropCommentKeys, readJsonObject } from './files.ts';

const configSchema = z.strictObject({
  task: z.string().nullish(),
  workdir: z.string().nullish(),
  workflow: z
    .union([z.string(), z.custom<object>(isObject)], 'Expected a file, a name or a definition')
    .nullish(),
  model_routing: z.custom<object>(isObject, 'Expected an object, by state').nullish(),
});

export type RunnerConfig = Omit<z.infer<typeof configSchema>, 'model_routing'> & {
  routing?: RunnerSettings['routing'];
};

/** The file of `--config`. An unknown key is an error, since ignoring it would quietly change the model. */
export async function readRunnerConfig(file?: string): Promise<RunnerConfig> {
  if (file === undefined) return {};
  const parseOrThrow = <T>(schema: z.ZodType<T>, value: unknown, ...at: string[]): T => {
    const parsed = schema.safeParse(isObject(value) ? dropCommentKeys(value) : value);
    if (parsed.success) return parsed.data;
    const issues = parsed.error.issues.map(({ path, message }) =>
      [file, [...at, ...path].join('.'), message].filter(Boolean).join(': '),
    );
    throw new UsageError(issues.join('\n'));
  };
  const { model_routing, ...config } = parseOrThrow(configSchema, await readJsonObject(file));
  const routing: RunnerSettings['routing'] = Object.entries(model_routing ?? {}).map(([state, value]) => [
    state,
    parseOrThrow(routingSchema, value, 'model_routing', state),
  ]);
  return { ...config, routing };
}
