import { PROFILES } from './generated.ts';

/** The part of a host's descriptor that is plain data. The engine cannot import the hosts, so it holds a copy. */
export interface HostProfile {
  /** As typed after `statewright setup`, and as stored with a run. */
  name: string;
  title: string;
  /** Files and folders that could switch the hook off, by their path below a project or a home folder. */
  settingsFiles: string[];
  /** Files that hold the host's credentials, by their path below the home folder. */
  secretFiles: string[];
  /** The host's own names for our tools, such as `{ Patch: ['apply_patch'] }`. */
  toolNames: Partial<Record<string, string[]>>;
  enforces: {
    /** The calls of a subagent are judged under its parent's run. */
    subagents: boolean;
    /** A state's model and thinking level are applied. */
    model: boolean;
    /** Tools that a state does not allow are hidden from the model. */
    hiddenTools: boolean;
  };
}

export const HOST_PROFILES: readonly HostProfile[] = PROFILES;
