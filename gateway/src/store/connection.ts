import { sendHttp } from '@statewright/api/node-http';
import PocketBase, { ClientResponseError, type SendOptions } from 'pocketbase';
import { HttpError } from '../errors.ts';

export interface PocketBaseAddress {
  url: string;
  email: string;
  password: string;
}

/** Longer than PocketBase lets one of its own batches take, so that it gives up first. */
const TIMEOUT_MS = 15_000;
/** The status with which pocketbase/hooks/durable.js reports that SQLite could not write. */
const DISK_FAILURE = 507;

/** One line for the log, since every request fails alike while the store is down. */
function summarizeCause(error: unknown): unknown {
  if (error instanceof HttpError) return error.cause;
  if (!(error instanceof ClientResponseError)) return String(error);
  const original = error.originalError as Error | undefined;
  return error.status === 0 ? String(original?.cause ?? original) : JSON.stringify(error.response);
}

function describeFailure(cause: unknown): string {
  if (cause instanceof StoreUnavailable) return cause.message;
  if (!(cause instanceof ClientResponseError) || cause.status !== DISK_FAILURE)
    return "The gateway's store is not answering. Try again, or ask whoever runs the stack to check it.";
  return /full/.test(cause.message)
    ? "The gateway's store cannot write, because its disk is full. Ask whoever runs the stack to free some space."
    : `The gateway's store cannot write to its disk: ${cause.message} Ask whoever runs the stack to check it.`;
}

/** The store did not answer, or failed. A write may have been stored all the same. */
export class StoreUnavailable extends HttpError {
  constructor(cause: unknown) {
    super(503, 'store_unavailable', describeFailure(cause));
    this.cause = summarizeCause(cause);
  }
}

export interface FailedWrite {
  index: number;
  status: number;
  /** Validation codes, by field. */
  fields: Record<string, { code?: string; message?: string }>;
}

/** Which write made PocketBase roll a batch back, if it says so. */
export function findFailedWrite(error: unknown): FailedWrite | undefined {
  if (!(error instanceof ClientResponseError)) return undefined;
  type Failures = Record<string, { response?: { status: number; data?: FailedWrite['fields'] } }>;
  const { data } = error.response as { data?: { requests?: Failures } };
  const [index, failure] = Object.entries(data?.requests ?? {})[0] ?? [];
  const response = failure?.response;
  return response && { index: Number(index), status: response.status, fields: response.data ?? {} };
}

export const getErrorStatus = (error: unknown): number =>
  error instanceof ClientResponseError ? error.status : 0;

export class StoreConnection {
  readonly client: PocketBase;
  readonly #address: PocketBaseAddress;
  #signingIn: Promise<unknown> | undefined;

  constructor(address: PocketBaseAddress) {
    this.#address = address;
    this.client = new PocketBase(address.url).autoCancellation(false);
  }

  /** Signs in again when the superuser's token has expired. A refused request changed nothing, so it is repeated. */
  async asSuperuser<T>(request: (client: PocketBase) => Promise<T>): Promise<T> {
    if (!this.client.authStore.token) await this.#signIn();
    try {
      return await request(this.client);
    } catch (error) {
      if (![401, 403].includes(findFailedWrite(error)?.status ?? getErrorStatus(error))) throw error;
      await this.#signIn();
      return request(this.client);
    }
  }

  send<T>(path: string, options: SendOptions): Promise<T> {
    return this.asSuperuser((client) =>
      client.send<T>(path, { ...options, signal: AbortSignal.timeout(TIMEOUT_MS) }),
    );
  }

  /** Every verdict waits for this, so it goes around the SDK, whose `fetch` costs more than the verdict does. */
  write(path: string, body: string): Promise<void> {
    return this.asSuperuser(({ authStore }) => this.#post(path, body, { authorization: authStore.token }));
  }

  /** For our own route in the store, which takes the password. Checking a token there would cost a query each time. */
  writeSteps(path: string, body: string): Promise<void> {
    return this.#post(path, body, { 'x-statewright-password': encodeURIComponent(this.#address.password) });
  }

  async #post(path: string, body: string, credential: Record<string, string>): Promise<void> {
    const url = this.client.buildURL(path);
    const headers = { 'content-type': 'application/json', ...credential };
    const { status, text } = await sendHttp({
      method: 'POST',
      url,
      headers,
      text: body,
      timeout: TIMEOUT_MS,
    });
    // PocketBase answers only once the transaction is committed, and the body says no more than the status.
    if (status !== 200 && status !== 204)
      throw new ClientResponseError({ url, status, response: JSON.parse(text) as unknown });
  }

  #signIn(): Promise<unknown> {
    const { email, password } = this.#address;
    return (this.#signingIn ??= this.client
      .collection('_superusers')
      .authWithPassword(email, password, { signal: AbortSignal.timeout(TIMEOUT_MS) })
      .catch((error: unknown) => Promise.reject(new StoreUnavailable(error)))
      .finally(() => (this.#signingIn = undefined)));
  }
}
