import { bashTool } from './bash.ts';
import { editTool, writeTool } from './edit.ts';
import { readTool } from './read.ts';
import { globTool, grepTool } from './search.ts';
import type { LocalTool } from './tool.ts';

export const LOCAL_TOOLS: LocalTool[] = [readTool, grepTool, globTool, editTool, writeTool, bashTool];
