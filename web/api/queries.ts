import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError, type Schemas } from './client';

/** Search, tags and reports follow a change within this time. */
const INDEX_LAG = 2500;

function noticeSignOut(error: Error): void {
  if (error instanceof ApiError && error.status === 401) void queries.invalidateQueries({ queryKey: ['me'] });
}

function isOutage(error: Error | null): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}

export const queries: QueryClient = new QueryClient({
  defaultOptions: {
    // A server on this machine answers although the browser is offline.
    queries: {
      networkMode: 'always',
      retry: false,
      staleTime: 2000,
      refetchInterval: ({ state }) => isOutage(state.error) && 5000,
    },
    mutations: { networkMode: 'always' },
  },
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({
    onError: noticeSignOut,
    // Only what is on the screen is read again, which is cheaper than knowing what each change touches.
    onSettled: () => {
      void queries.invalidateQueries();
      setTimeout(() => void queries.invalidateQueries({ queryKey: ['indexed'] }), INDEX_LAG);
    },
  }),
});

/** Says who is signed in. Another tab may have changed that, and nobody must see what was read for the one before. */
export function setAccount(account: Schemas['Account'] | null): void {
  if (account?.user_id !== queries.getQueryData<Schemas['Account'] | null>(['me'])?.user_id)
    queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'me' });
  queries.setQueryData(['me'], account);
}
