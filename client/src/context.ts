import { createTransport, type Transport } from './gateway.ts';
import { currentMachine, type Machine } from './machine.ts';
import { createSessionStore, type SessionStore } from './sessions/store.ts';

/** All that `handle` may use of the world, apart from the project's files. */
export interface LocalContext extends Machine {
  /** In milliseconds since 1970. */
  now(): number;
  transport: Transport;
  sessions: SessionStore;
}

/** Whatever is not given is that of this process: its environment, its stored key and its state folder. */
export function createContext(given: Partial<LocalContext> = {}): LocalContext {
  const machine = { ...currentMachine(), ...given };
  return {
    now: Date.now,
    transport: createTransport(machine),
    sessions: createSessionStore(machine),
    ...machine,
  };
}
