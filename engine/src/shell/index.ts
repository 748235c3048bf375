export { judgeCommand } from './judge.ts';
export { parseCommand } from './parse.ts';
export { compileShellRules, READ_ONLY_POLICY, type ShellPolicy } from './policy.ts';
export type { ParsedCommand } from './model.ts';
export { mayChangeFiles, couldRunPrefix, rankShellPrivilege } from './surface.ts';
export * from './types.ts';
export { matchCheckCommand } from './checks/match.ts';
export { explainDestruction, findShippingCommand } from './safeguards.ts';
