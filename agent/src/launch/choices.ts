import { loadCredentials } from '@statewright/client';
import { TEMPLATES } from '@statewright/engine/internal';
import { connectToGateway } from './open.ts';

export interface WorkflowChoice {
  name: string;
  description: string;
}

/** The gateway's published workflows, if one is configured, and then the templates. */
export async function listWorkflowChoices(local = false): Promise<WorkflowChoice[]> {
  const stored = !local && loadCredentials() ? await connectToGateway().all('GET /api/workflows') : [];
  const published = stored.filter((one) => one.published && !one.internal);
  const templates = Object.entries(TEMPLATES).filter(([name]) => !published.some((one) => one.name === name));
  return [
    ...published.map(({ name, description }) => ({ name, description: description ?? '' })),
    ...templates.map(([name, { meta }]) => ({ name, description: meta?.description ?? '' })),
  ];
}
