import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAccount } from '../account/gate';
import { api, ok, type Schemas } from '../api/client';
import { labelOf } from '../links/address';
import { StatusBadge } from '../links/status-badge';
import { useAct } from '../ui/act';
import { ActionMenu } from '../ui/menu';
import { Modal, type ShowModal } from '../ui/modal';
import { usePages } from '../ui/pages';
import { ask } from '../ui/question';
import { Empty, Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { BlockModal } from './block-modal';
import { showKey, UserEditor } from './user-editor';

type User = Schemas['User'];

export function UserActions({ user, show }: { user: User; show: ShowModal }): ReactNode {
  const [act, isAdmin, params, { email }] = [
    useAct(),
    useAccount().role === 'admin',
    { path: { id: user.user_id } },
    user,
  ];
  const block = (): void =>
    show((close) => (
      <BlockModal
        title={`Block ${email}?`}
        consequence="They cannot sign in, and all their links are taken down."
        block={(body) => ok(api.POST('/internal/v1/users/{id}/block', { params, body }))}
        close={close}
      />
    ));
  const unblock = (): void => act(() => ok(api.DELETE('/internal/v1/users/{id}/block', { params })), 'Unblocked');
  const restore = (): void =>
    ask(show, {
      title: `Give ${email} a new key?`,
      consequence: 'Their password and sessions end. With the key they can set a new password.',
      verb: 'Make a key',
      action: async () => showKey(show, await ok(api.POST('/internal/v1/users/{id}/keys', { params }))),
    });
  const remove = (): void =>
    ask(show, {
      title: `Delete ${email}?`,
      consequence: 'Their account, links and clicks are erased. This cannot be undone.',
      verb: 'Delete everything',
      isDangerous: true,
      action: () => ok(api.DELETE('/internal/v1/users/{id}', { params })),
    });
  const actions = [
    { name: 'Their links', run: () => show((close) => <UserLinks user={user} close={close} />) },
    isAdmin && {
      name: 'Role and tier',
      run: () => show((close) => <UserEditor user={user} show={show} close={close} />),
    },
    isAdmin && { name: 'Restore access', run: restore },
    user.block_reason === null ? { name: 'Block', isDangerous: true, run: block } : { name: 'Unblock', run: unblock },
    isAdmin && { name: 'Delete', isDangerous: true, run: remove },
  ];
  return <ActionMenu label={`Actions for ${email}`} actions={actions} />;
}

function UserLinks({ user: { user_id: id, email }, close }: { user: User; close: () => void }): ReactNode {
  const [pages, pager] = usePages(['links of', id], (cursor) =>
    ok(api.GET('/internal/v1/users/{id}/links', { params: { path: { id }, query: { cursor, limit: 20 } } })),
  );
  return (
    <Modal title={`Links of ${email}`} close={close} isWide>
      <Loaded query={pages}>
        {({ links }) => (
          <Table
            rows={links}
            empty={<Empty title="They have no links" />}
            columns={{
              Link: (link) => (
                <>
                  <Link href={`/?link=${encodeURIComponent(link.short_url)}`}>{labelOf(link)}</Link>{' '}
                  <StatusBadge link={link} />
                </>
              ),
              Destination: ({ long_url }) => long_url,
            }}
          />
        )}
      </Loaded>
      {pager}
    </Modal>
  );
}
