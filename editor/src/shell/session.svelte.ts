import type { CurrentCredential, SignInResult } from '@statewright/api';
import { ApiError, createClient } from '@statewright/api/client';
import { queryClient, refreshQueries } from './query-client.ts';
import { navigate } from './router.svelte.ts';

const TOKEN = 'statewright.token';
const SIGN_OUT_TIMEOUT_MS = 5000;
const token = () => localStorage.getItem(TOKEN) ?? undefined;

/** Calls that were refused for an expired sign-in, waiting to be sent again. */
let waitingCalls: (() => void)[] = [];

async function fetchSignedIn(url: string, init: RequestInit): Promise<Response> {
  for (;;) {
    const used = token();
    const response = await fetch(url, {
      ...init,
      headers: { ...init.headers, authorization: `Bearer ${used}` },
    });
    // Whatever the person has just changed may be on screen.
    if (response.ok && init.method !== 'GET') refreshQueries();
    if (response.status !== 401) return response;
    if (used !== token()) continue;
    session.expired = true;
    await new Promise<void>((resolve) => waitingCalls.push(resolve));
  }
}

/** When the sign-in has expired, a call waits until the person has signed in again, and is then repeated. */
export const api = createClient({ url: '', fetch: fetchSignedIn });
/** Fails at once when the sign-in is missing or has expired. */
export const apiWithoutRetry = createClient({ url: '', token });

class Session {
  /** null when nobody is signed in, undefined until that is known. */
  me = $state.raw<CurrentCredential | null>();
  expired = $state(false);
  readonly isAdmin = $derived(this.me?.role === 'admin');

  async restore(): Promise<void> {
    const before = this.me;
    const me = token() ? await apiWithoutRetry.request('GET /api/me').catch(nullIfUnauthorized) : null;
    // What is on the page, and what waits to be sent, belongs to whoever was signed in.
    if (before && me?.id !== before.id) return location.reload();
    this.me = me;
    this.expired = false;
    for (const resume of waitingCalls) resume();
    waitingCalls = [];
  }

  async begin(signedIn: SignInResult): Promise<void> {
    localStorage.setItem(TOKEN, signedIn.token);
    await this.restore();
  }

  /** Takes newer details of the person who is signed in. */
  update(me: CurrentCredential): void {
    if (me.id === this.me?.id) this.me = me;
  }

  /** Signs this browser out even when the gateway is away. The token is then forgotten, and expires unused. */
  async end(): Promise<void> {
    const signal = AbortSignal.timeout(SIGN_OUT_TIMEOUT_MS);
    await apiWithoutRetry.request('POST /api/sign-out', { signal }).catch(() => undefined);
    localStorage.removeItem(TOKEN);
    waitingCalls = [];
    queryClient.clear();
    this.me = null;
    navigate('/');
  }

  /** Follows a sign-in or sign-out in another tab. */
  onStorageChange = ({ key }: StorageEvent): void => {
    if (key === TOKEN) void this.restore();
  };
}

function nullIfUnauthorized(error: unknown): null {
  if (error instanceof ApiError && error.status === 401) return null;
  throw error;
}

export const session = new Session();
