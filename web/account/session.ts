import { api, ApiError, ok, type Schemas } from '../api/client';
import { setAccount } from '../api/queries';

/** A blocked user is signed out too, and is told why when they sign in. */
export async function readAccount(): Promise<Schemas['Account'] | null> {
  const account = await ok(api.GET('/api/v1/me')).catch((error: unknown) => {
    if (error instanceof ApiError && [401, 403].includes(error.status)) return null;
    throw error;
  });
  setAccount(account);
  return account;
}

export async function signIn(email: string, password: string): Promise<void> {
  setAccount(await ok(api.POST('/api/v1/session', { body: { email, password } })));
}

export async function signOut(): Promise<void> {
  await ok(api.DELETE('/api/v1/session'));
  setAccount(null);
}
