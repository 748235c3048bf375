import { AsyncLocalStorage } from 'node:async_hooks';

interface Line {
  /** Settles when the last exclusive call has ended. */
  exclusive: Promise<unknown>;
  /** Settles when every call so far has ended. */
  all: Promise<unknown>;
}

const createLine = (): Line => ({ exclusive: Promise.resolve(), all: Promise.resolve() });

/**
 * Runs a model's parallel calls in the order that it gave, so that an edit, the tests and a transition sent together
 * mean what they would one by one. Only calls that read overlap.
 */
export class CallQueue {
  readonly #outermost = createLine();
  /** A tool that makes calls itself, such as a subagent, gets a line of its own, or it would wait for itself. */
  readonly #nested = new AsyncLocalStorage<Line>();

  run<T>(onlyReads: boolean, work: () => Promise<T>): Promise<T> {
    const line = this.#nested.getStore() ?? this.#outermost;
    const result = (onlyReads ? line.exclusive : line.all).then(() => this.#nested.run(createLine(), work));
    line.all = Promise.allSettled([line.all, result]).then(() => {});
    if (!onlyReads) line.exclusive = line.all;
    return result;
  }
}
