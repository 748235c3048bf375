import { prefixEnvironment, type Answer, type JsonObject } from '@statewright/client';
import type { CommandEnvironment } from '@statewright/engine/internal';

/** The input with the session's stamp or the state's environment; undefined when it runs as it is. */
export function rewriteInput(
  input: JsonObject,
  { stamp, env }: Answer,
  addEnvironment: (command: string, env: CommandEnvironment) => string = prefixEnvironment,
): JsonObject | undefined {
  if (stamp) return { ...input, _session: stamp };
  if (!env || typeof input.command !== 'string') return undefined;
  const command = addEnvironment(input.command, env);
  return command === input.command ? undefined : { ...input, command };
}
