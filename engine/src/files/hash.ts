import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { toCanonicalJson, isRecord } from '../json.ts';

const withoutLayout = (state: unknown): unknown =>
  isRecord(state) ? { ...state, _position: undefined } : state;

function extractMeaning(definition: unknown): unknown {
  if (!isRecord(definition) || !isRecord(definition.states)) return definition;
  const states = Object.entries(definition.states).map(
    ([name, state]) => [name, withoutLayout(state)] as const,
  );
  // The first interrupt that matches is taken, and a form shows its inputs in order.
  const order = [definition.interrupts, definition.inputs].map((named) => Object.keys(named ?? {}));
  return { definition: { ...definition, states: Object.fromEntries(states) }, order };
}

/** A short stand-in for a text, for telling texts apart. */
export const hashText = (text: string): string => bytesToHex(sha256(utf8ToBytes(text)).slice(0, 12));

/**
 * What a person signs by publishing: SHA-256, in hex, of a definition and of the hashes of the workflows that it
 * invokes, by name. Layout does not count, nor does the order of keys where it has no meaning.
 */
export const hashDefinition = (
  definition: unknown,
  childHashes: Readonly<Record<string, string>> = {},
): string => bytesToHex(sha256(utf8ToBytes(toCanonicalJson([extractMeaning(definition), childHashes]))));
