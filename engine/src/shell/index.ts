export { judgeCommand } from './judge.ts';
export { parseCommand } from './parse.ts';
export { compileShellRules, READ_ONLY, type ShellPolicy } from './policy.ts';
export type { ParsedCommand } from './step.ts';
export { mayChangeFiles, mayRun, shellPrivilege } from './surface.ts';
export * from './types.ts';
export { witness } from './witness.ts';
export { matchesPieces } from './words.ts';
