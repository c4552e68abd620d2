import { useQuery } from '@tanstack/react-query';
import { createContext, use, type ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { Failure, Loading } from '../ui/states';
import { readAccount } from './session';
import { SignInPage } from './sign-in-page';

const Account = createContext<Schemas['Account'] | undefined>(undefined);

export function useAccount(): Schemas['Account'] {
  const account = use(Account);
  if (!account) throw new Error('Nobody is signed in');
  return account;
}

/** Shows its children to someone who is signed in. A server that is away for a moment does not take the page with it. */
export function Gate({ isInternal = false, children }: { isInternal?: boolean; children: ReactNode }): ReactNode {
  const { data, error, refetch } = useQuery({ queryKey: ['me'], queryFn: readAccount });
  if (data === undefined)
    return <main>{error ? <Failure message={error.message} retry={refetch} /> : <Loading />}</main>;
  if (data === null) return <SignInPage isInternal={isInternal} />;
  if (isInternal && data.role === 'user')
    return <SignInPage isInternal notice={`${data.email} is neither a moderator nor an admin.`} />;
  return (
    <Account key={data.user_id} value={data}>
      {children}
    </Account>
  );
}
