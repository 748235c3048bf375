import type { Answer, HostEvent, JsonObject, LocalContext, SessionOptions } from '@statewright/client';
import type { HostProfile } from '@statewright/engine/hosts';
import type { Installer } from './setup/installer.ts';

/** `event` is the last one of the payload. */
export type EventAnswer = Answer & { event: HostEvent };

/** Translates for a host that sends its hooks as JSON payloads: to a command on stdin, or to the bridge. */
export interface HookAdapter {
  /** What the payload reports, in order. Empty when it is of no interest. */
  parseEvents(payload: JsonObject, context: LocalContext): HostEvent[] | Promise<HostEvent[]>;
  /** Whose session the payload belongs to, and where it works. */
  parseSession(payload: JsonObject, context: LocalContext): Omit<SessionOptions, 'host'>;
  /** The JSON to answer with, if any. `answer` is absent when the payload had no events. */
  renderReply(
    payload: JsonObject,
    answer: EventAnswer | undefined,
    context: LocalContext,
  ): JsonObject | undefined;
  /** For a host that can send hooks to the bridge: the payload, from the arguments and `_meta` of that MCP call. */
  restorePayload?(input: JsonObject, meta: JsonObject): JsonObject;
}

/** All that Statewright knows about one host. Each host's folder exports one, and `registry.ts` lists them. */
export interface HostDescriptor extends HostProfile {
  /** Other names that `statewright setup` accepts. */
  otherNames?: string[];
  /** The file of a repository that it reads its instructions from. */
  instructionsFile?: string;
  /** The environment variable that gives the agent's commands their session's id. */
  sessionVariable?: string;
  /** `setup` and `doctor` refuse a `program` whose `--version` is lower, and give `reason`. */
  oldest?: { program: string; version: string; reason: string };
  /** Absent for a host that loads our plugin into its own process. */
  hook?: HookAdapter;
  /** Loaded only by `setup` and `doctor`, so that the hook starts fast. */
  loadInstaller(): Promise<{ installer: Installer }>;
}
