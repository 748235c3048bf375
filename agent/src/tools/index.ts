import { bash } from './bash.ts';
import { edit, write } from './edit.ts';
import { read } from './read.ts';
import { glob, grep } from './search.ts';
import type { Tool } from './tool.ts';

export const LOCAL_TOOLS: Tool[] = [read, grep, glob, edit, write, bash];
