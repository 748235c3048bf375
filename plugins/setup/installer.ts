export interface SetupFault {
  what: string;
  /** One line that the person can act on. */
  remedy: string;
}

export interface InstallOptions {
  /** Start a process for each hook, also where the bridge could serve them. */
  commandHooks?: boolean;
}

/** What `setup` and `doctor` need of a host. */
export interface Installer {
  /** Whether the host is on this machine. */
  isPresent(): boolean;
  /** Whether anything of ours is in its settings. */
  isInstalled(): boolean;
  /** Safe to repeat. Gives what the person should know. */
  install(options: InstallOptions): Promise<string[]>;
  remove(): Promise<void>;
  /** Why the host would skip the hook in this project. */
  findFaults(root: string): Promise<SetupFault[]>;
  /** Puts a shell command to the installed hook as the host would, and gives the refusal. Nothing is run. */
  probe(command: string, cwd: string): Promise<string | undefined>;
}

export const faultMendedBySetup = (name: string, what: string): SetupFault => ({
  what,
  remedy: `Run "statewright setup ${name}".`,
});
