import { sha256 } from '@noble/hashes/sha2.js';
import { toCanonicalJson, exceedsBytes, isRecord, isTooDeep, toJson } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { truncate, formatList } from '../text.ts';
import { describeEdits, getFileFacts } from './edits.ts';
import { locatePath } from './paths.ts';
import { isSecret } from './secrets.ts';
import { listCallTargets } from './targets.ts';
import { findTool, type ToolKind } from './tools.ts';
import type { Action, Call, Facts } from './types.ts';

type ActionDetails = Omit<Action, 'tool' | 'hash'>;

const encoder = new TextEncoder();
const scratch = new Uint8Array(4096);

/** Allocating the bytes of a short text takes longer than hashing them. */
const encodeText = (text: string): Uint8Array =>
  text.length * 3 > scratch.length
    ? encoder.encode(text)
    : scratch.subarray(0, encoder.encodeInto(text, scratch).written);

const HEX_PAIRS = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** The first 16 bytes of SHA-256. The library's `bytesToHex` would take as long as the hash. */
function hashJson(json: string): string {
  const digest = sha256(encodeText(json));
  let hex = '';
  for (let at = 0; at < 16; at++) hex += HEX_PAIRS[digest[at] ?? 0];
  return hex;
}

function describeCommand(command: string, facts: Facts): ActionDetails {
  if (exceedsBytes(command, LIMITS.commandBytes)) {
    return {
      unreadable: `The command is longer than the limit of ${LIMITS.commandBytes / 1024} KiB. Split it.`,
    };
  }
  const { files, occurrences, looseSubagents, patchFollows, ...place } = facts;
  return patchFollows ? { command, place, patchFollows } : { command, place };
}

function describeRead(call: Call, facts: Facts): ActionDetails {
  const { real } = getFileFacts(facts, listCallTargets(call)[0]?.path ?? '.');
  const read: Action['read'] = locatePath(facts, real);
  const { offset, limit, pages } = call.input;
  if (call.tool === 'Read') read.range = truncate(toCanonicalJson([offset, limit, pages]), 40);
  if (isSecret(facts, real, call.tool === 'Grep')) read.secret = true;
  return { read };
}

const refuseLongPaths = (details: ActionDetails): ActionDetails =>
  details.edits?.some(({ path }) => path.length > LIMITS.pathLength)
    ? { unreadable: `A path is longer than the limit of ${LIMITS.pathLength} characters.` }
    : details;

function describeDetails(kind: ToolKind, call: Call, facts: Facts): ActionDetails {
  const { command, skill, name } = call.input;
  switch (kind) {
    case 'read':
      return describeRead(call, facts);
    case 'edit':
      return refuseLongPaths(describeEdits(call, facts));
    case 'shell':
      return typeof command === 'string'
        ? describeCommand(command, facts)
        : { unreadable: `${call.tool} needs a command as text.` };
    case 'skill':
      return { skill: truncate(String(skill ?? name ?? command ?? '').replace(/^\//, '')) };
    case 'subagent':
      return facts.looseSubagents ? { looseSubagent: true } : {};
    case 'other':
      return typeof command === 'string' ? describeCommand(command, facts) : {};
    case 'web':
    case 'bookkeeping':
    case 'workflow':
      return {};
  }
}

/** A model rewords a command's description when it tries again, so only the command and folder are hashed. */
export const hashCommandCall = (command: unknown, cwd: string | undefined, tool = 'Bash'): string =>
  hashJson(`[${toJson(tool)},${toJson(command)},${toJson(cwd)}]`);

/** Reduces a call to what `step` needs, without file contents. It never throws: a malformed call is marked unreadable. */
export function describe(call: Call, facts: Facts): Action {
  const known = findTool(call.tool);
  const tool = known?.name ?? truncate(call.tool);
  if (!isRecord(call.input) || isTooDeep(call.input)) {
    return {
      tool,
      hash: '',
      unreadable: `Its arguments must be an object at most ${LIMITS.nesting} levels deep.`,
    };
  }
  const { input } = call;
  const hash =
    known?.kind === 'shell'
      ? hashCommandCall(input.command, facts.cwd, tool)
      : hashJson(toCanonicalJson([tool, { ...input, _session: undefined }]));
  return { tool, hash, ...describeDetails(known?.kind ?? 'other', { tool, input }, facts) };
}

/** An action in one line. */
export function summarizeAction({
  tool,
  command,
  edits,
  read,
  skill,
  added = 0,
  removed = 0,
}: Action): string {
  const edited =
    edits &&
    `${formatList(
      edits.map(({ path }) => path),
      'and',
      3,
    )} (+${added} −${removed})`;
  return truncate(`${tool} ${command ?? edited ?? read?.path ?? skill ?? ''}`.replace(/\s+/g, ' ').trim());
}
