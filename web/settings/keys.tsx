import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAccount } from '../account/gate';
import { api, ok, type Schemas } from '../api/client';
import { Badges } from '../ui/badges';
import { Card } from '../ui/card';
import { Checkbox, Group, TextField } from '../ui/field';
import type { Values } from '../ui/form';
import { FormModal } from '../ui/form-modal';
import { Time } from '../ui/format';
import { useModal } from '../ui/modal';
import { usePages } from '../ui/pages';
import { ask } from '../ui/question';
import { SecretModal } from '../ui/secret-modal';
import { Empty, Loaded } from '../ui/states';
import { Table } from '../ui/table';

type Key = Schemas['Key'];
type Scope = Key['scopes'][number];

const SCOPES: Record<Scope, string> = {
  'links:create': 'Create and import links.',
  'links:read': 'List and export links.',
  'links:write': 'Edit and delete links.',
  'analytics:read': 'Read reports and clicks.',
  account: 'Manage keys, domains, webhooks and the account itself.',
  admin: 'Use the internal port.',
};

export function Keys(): ReactNode {
  const [{ scopes }, [modal, show]] = [useAccount(), useModal()];
  const [pages, pager] = usePages(['keys'], (cursor) => ok(api.GET('/api/v1/keys', { params: { query: { cursor } } })));

  const create = async ({ text, all }: Values): Promise<void> => {
    const { api_key } = await ok(
      api.POST('/api/v1/keys', { body: { name: text('name'), scopes: all('scopes') as Scope[] } }),
    );
    show((close) => <SecretModal title="Your new key" secret={api_key} close={close} />);
  };
  const add = (): void =>
    show((close) => (
      <FormModal title="New API key" verb="Create" action={create} close={close}>
        <TextField name="name" label="Name" placeholder="What will use it" />
        <Group name="scopes" label="Scopes">
          {scopes.map((scope) => (
            <Checkbox
              key={scope}
              name="scopes"
              value={scope}
              label={scope}
              hint={SCOPES[scope]}
              defaultChecked={scope === 'links:create'}
            />
          ))}
        </Group>
      </FormModal>
    ));
  const revoke = ({ id, name }: Key): void =>
    ask(show, {
      title: `Revoke “${name}”?`,
      consequence: 'Whatever uses this key stops working at once.',
      verb: 'Revoke',
      isDangerous: true,
      action: () => ok(api.DELETE('/api/v1/keys/{id}', { params: { path: { id } } })),
    });

  return (
    <Card
      title="API keys"
      about={
        <>
          For the <a href="/api/docs">REST API</a> and the kurz command.
        </>
      }
      action={
        <button type="button" className="primary" onClick={add}>
          New key
        </button>
      }
    >
      <Loaded query={pages}>
        {({ keys }) => (
          <Table
            rows={keys}
            keyOf={({ id }) => id}
            empty={
              <Empty icon={<KeyRound />} title="No keys">
                Give each program its own, with only the scopes that it needs.
              </Empty>
            }
            columns={{
              Name: ({ name }) => <strong>{name}</strong>,
              Scopes: (key) => <Badges names={key.scopes} />,
              Created: ({ created_at }) => <Time at={created_at} />,
              Actions: (key) => (
                <button type="button" onClick={() => revoke(key)}>
                  Revoke
                </button>
              ),
            }}
          />
        )}
      </Loaded>
      {pager}
      {modal}
    </Card>
  );
}
