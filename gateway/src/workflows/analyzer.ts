import { hashDefinition, validate, type Definition, type Finding } from '@statewright/engine/internal';
import { LRUCache } from 'lru-cache';
import { SYSTEM } from '../people/audit.ts';
import type { WorkerPool } from '../workers/pool.ts';
import { measureJson } from '../workers/weight.ts';
import { parseDefinition } from './file.ts';

const MAX_LIGHT_CHARACTERS = 4 * 1024;
const MAX_LIGHT_HASHED_CHARACTERS = 32 * 1024;
const ADVICE = 'Make it smaller, or split it into workflows that invoke each other.';

type ValidateOptions = NonNullable<Parameters<typeof validate>[1]>;

/** Reads, hashes and validates definitions: small ones at once, and the rest on a worker thread. */
export class WorkflowAnalyzer {
  readonly #workers: WorkerPool;
  readonly #findings = new LRUCache<string, Finding[]>({
    maxSize: 4 * 1024 * 1024,
    sizeCalculation: measureJson,
  });
  /** Every list of workflows hashes each one's latest draft. */
  readonly #hashes = new WeakMap<Definition, { usedWith: string; hash: string }>();

  constructor(workers: WorkerPool) {
    this.#workers = workers;
  }

  async parse(text: string, author: string): Promise<Definition> {
    if (text.length <= MAX_LIGHT_CHARACTERS) return parseDefinition(text);
    const activity = 'Reading this workflow';
    return this.#workers.run('parseDefinition', [text], { owner: author, activity, advice: ADVICE });
  }

  /** `whole` is `definition` with what it inherits from the base that has `baseHash`. */
  async hash(
    definition: Definition,
    whole: Definition,
    childHashes: Record<string, string>,
    baseHash?: string,
  ): Promise<string> {
    const usedWith = JSON.stringify([baseHash, childHashes]);
    const known = this.#hashes.get(definition);
    if (known?.usedWith === usedWith) return known.hash;
    const hash =
      measureJson(whole) <= MAX_LIGHT_HASHED_CHARACTERS
        ? hashDefinition(whole, childHashes)
        : await this.#workers.run('hashDefinition', [whole, childHashes], {
            owner: 'hashes',
            activity: 'Hashing this workflow',
            advice: ADVICE,
          });
    this.#hashes.set(definition, { usedWith, hash });
    return hash;
  }

  /** `cacheKey` must differ whenever the findings could. */
  async validate(
    definition: Definition,
    options: ValidateOptions,
    author: string,
    cacheKey: string,
  ): Promise<Finding[]> {
    // Proving an assertion can take long even in a small workflow. The built-in templates are known to be quick.
    const all = [definition, options];
    const isSmall = measureJson(all) <= MAX_LIGHT_CHARACTERS && !JSON.stringify(all).includes('"assert');
    if (isSmall || author === SYSTEM.id) return validate(definition, options);
    const activity = 'Checking this workflow';
    const findings =
      this.#findings.get(cacheKey) ??
      (await this.#workers.run('validate', [definition, options], {
        owner: author,
        activity,
        advice: ADVICE,
      }));
    this.#findings.set(cacheKey, findings);
    return findings;
  }
}
