export interface Fault {
  what: string;
  /** One line that the person can act on. */
  remedy: string;
}

/** What `setup` and `doctor` need of a host. */
export interface Installer {
  name: string;
  title: string;
  /** Whether the host is on this machine. */
  found(): boolean;
  /** Whether anything of ours is in its settings. */
  installed(): boolean;
  /** Safe to repeat. Gives what the person should know. */
  install(): Promise<string[]>;
  remove(): Promise<void>;
  /** Why the host would skip the hook in this project. */
  faults(root: string): Promise<Fault[]>;
  /** Puts a shell command to the installed hook as the host would, and gives the refusal. Nothing is run. */
  probe(command: string, cwd: string): Promise<string | undefined>;
}

export const setUpAgain = (name: string, what: string): Fault => ({
  what,
  remedy: `Run "statewright setup ${name}".`,
});
