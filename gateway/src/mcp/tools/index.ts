import { loadingTools } from './loading.ts';
import { movingTools } from './moving.ts';
import { PREFIX, type WorkflowTool } from './tool.ts';
import { waitingTools } from './waiting.ts';
import { workflowTools } from './workflows.ts';

const tools = [...loadingTools, ...movingTools, ...waitingTools, ...workflowTools];
const byName = new Map(tools.map((tool) => [tool.listed.name, tool]));

export const WORKFLOW_TOOLS = tools.map(({ listed }) => listed);

export const findWorkflowTool = (name: string): WorkflowTool | undefined =>
  byName.get(name === `${PREFIX}stop` ? `${PREFIX}deactivate` : name);
