import type { CurrentCredential, SignInResult } from '@statewright/api';
import { ApiError, createClient } from '@statewright/api/client';

const TOKEN = 'statewright.token';
const token = () => localStorage.getItem(TOKEN) ?? undefined;

/** Calls that were refused for an expired sign-in, waiting to be sent again. */
let held: (() => void)[] = [];

async function fetchSignedIn(url: string, init: RequestInit): Promise<Response> {
  for (;;) {
    const used = token();
    const response = await fetch(url, {
      ...init,
      headers: { ...init.headers, authorization: `Bearer ${used}` },
    });
    if (response.status !== 401) return response;
    if (used !== token()) continue;
    session.expired = true;
    await new Promise<void>((resolve) => held.push(resolve));
  }
}

/** Outlasts an expired sign-in: the call waits until the person has signed in again. */
export const api = createClient({ url: '', fetch: fetchSignedIn });
/** Fails at once when the sign-in is missing or has expired. */
export const direct = createClient({ url: '', token });

class Session {
  /** null when nobody is signed in, undefined until that is known. */
  me = $state.raw<CurrentCredential | null>();
  expired = $state(false);
  readonly isAdmin = $derived(this.me?.role === 'admin');

  async restore(): Promise<void> {
    const before = this.me;
    const me = token() ? await direct.request('GET /api/me').catch(nobodyIfRefused) : null;
    // What is on the page, and what waits to be sent, belongs to whoever was signed in.
    if (before && me?.id !== before.id) return location.reload();
    this.me = me;
    this.expired = false;
    for (const resume of held) resume();
    held = [];
  }

  async begin(signedIn: SignInResult): Promise<void> {
    localStorage.setItem(TOKEN, signedIn.token);
    await this.restore();
  }

  async end(): Promise<void> {
    await direct.request('POST /api/sign-out').catch(nobodyIfRefused);
    localStorage.removeItem(TOKEN);
    location.assign('/');
  }

  /** Follows a sign-in or sign-out in another tab. */
  follow = ({ key }: StorageEvent): void => {
    if (key === TOKEN) void this.restore();
  };
}

function nobodyIfRefused(error: unknown): null {
  if (error instanceof ApiError && error.status === 401) return null;
  throw error;
}

export const session = new Session();
