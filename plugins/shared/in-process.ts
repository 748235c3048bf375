// What the hosts that load us as a module have in common.
import type { Answer } from '@statewright/client';

export interface ModelName {
  provider: string;
  id: string;
}

/** A state's `model` is `provider/id` or a bare id, for which the provider in use comes first. */
export function chooseModel<Model extends ModelName>(
  wanted: string,
  available: Model[],
  current: string | undefined,
): Model | undefined {
  const bare = available.filter(({ id }) => id === wanted);
  return (
    available.find(({ provider, id }) => `${provider}/${id}` === wanted) ??
    bare.find(({ provider }) => provider === current) ??
    bare[0]
  );
}

export const describeMissingModel = (wanted: string): string =>
  `Statewright: this state asks for the model "${wanted}", which is not set up here. The current one stays.`;

export interface ModelSettings {
  model?: string;
  thinking?: string;
}

/** What the state asks of the model. Undefined while that is not known, so that nothing changes. */
export function readModelSettings({ governed, snapshot, fault }: Answer): ModelSettings | undefined {
  if (!governed) return {};
  if (fault || !snapshot) return undefined;
  return { model: snapshot.model ?? undefined, thinking: snapshot.thinking_level ?? undefined };
}
