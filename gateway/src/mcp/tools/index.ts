import { loadingTools } from './loading.ts';
import { transitionTools } from './transitions.ts';
import { TOOL_PREFIX, type WorkflowTool } from './tool.ts';
import { waitingTools } from './waiting.ts';
import { workflowTools } from './workflows.ts';

const tools = [...loadingTools, ...transitionTools, ...waitingTools, ...workflowTools];
const byName = new Map(tools.map((tool) => [tool.listed.name, tool]));

export const WORKFLOW_TOOLS = tools.map(({ listed }) => listed);

export const findWorkflowTool = (name: string): WorkflowTool | undefined =>
  byName.get(name === `${TOOL_PREFIX}stop` ? `${TOOL_PREFIX}deactivate` : name);
