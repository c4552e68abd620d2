import type { ReactNode } from 'react';
import { useAccount } from '../account/gate';
import { api, ok, type Schemas } from '../api/client';
import { SearchBox } from '../ui/choice';
import { capitalised, Time } from '../ui/format';
import { useModal } from '../ui/modal';
import { usePages } from '../ui/pages';
import { useChoices } from '../ui/query-string';
import { Empty, Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { useSettled } from '../ui/use-settled';
import { UserActions } from './user-actions';
import { UserEditor } from './user-editor';

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

export function UsersPage(): ReactNode {
  const [[{ q = '' }], [modal, show], { role }] = [useChoices(), useModal(), useAccount()];
  const sought = useSettled(q.trim(), 400);
  const [pages, pager] = usePages(['users', sought], (cursor) => find(sought, cursor));
  return (
    <>
      <header className="heading">
        <h1>Users</h1>
        <search className="filters">
          <SearchBox name="q" label="Find a user" placeholder="A whole email address, or an id" />
          {role === 'admin' && (
            <button
              type="button"
              className="primary"
              onClick={() => show((close) => <UserEditor show={show} close={close} />)}
            >
              New user
            </button>
          )}
        </search>
      </header>
      <div className="card">
        <Loaded query={pages}>
          {({ users }) => (
            <Table
              rows={users}
              keyOf={({ user_id }) => user_id}
              empty={<Empty title="Nobody has this address or id" />}
              columns={{
                Email: ({ email, block_reason }) => (
                  <>
                    <strong>{email}</strong> {block_reason !== null && <span className="badge alarm">Blocked</span>}
                    <small>{block_reason}</small>
                  </>
                ),
                Role: (user) => capitalised(user.role),
                Tier: ({ tier }) => tier,
                Joined: ({ created_at }) => <Time at={created_at} />,
                Actions: (user) => <UserActions user={user} show={show} />,
              }}
            />
          )}
        </Loaded>
        {pager}
      </div>
      {modal}
    </>
  );
}

async function find(sought: string, cursor: string | undefined): Promise<Schemas['UserPage']> {
  if (UUID.test(sought))
    return {
      users: [await ok(api.GET('/internal/v1/users/{id}', { params: { path: { id: sought } } }))],
      next_cursor: null,
    };
  if (sought !== '' && !/.@.*\w$/.test(sought)) return { users: [], next_cursor: null };
  return ok(api.GET('/internal/v1/users', { params: { query: { cursor, email: sought || undefined } } }));
}
