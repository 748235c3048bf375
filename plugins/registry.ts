// One line for each host.
export { claudeCode } from './claude-code/descriptor.ts';
export { codex } from './codex/descriptor.ts';
export { copilot } from './copilot/descriptor.ts';
export { cursor } from './cursor/descriptor.ts';
export { gemini } from './gemini/descriptor.ts';
export { opencode } from './opencode/descriptor.ts';
export { pi } from './pi/descriptor.ts';
