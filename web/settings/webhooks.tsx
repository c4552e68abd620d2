import { useQuery } from '@tanstack/react-query';
import { Webhook as WebhookIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, ok, type Schemas } from '../api/client';
import { withScheme } from '../links/address';
import { useAct } from '../ui/act';
import { Badges } from '../ui/badges';
import { Card } from '../ui/card';
import { AddressField, Checkbox, Group } from '../ui/field';
import type { Values } from '../ui/form';
import { FormModal } from '../ui/form-modal';
import { ActionMenu } from '../ui/menu';
import { useModal } from '../ui/modal';
import { ask } from '../ui/question';
import { SecretModal } from '../ui/secret-modal';
import { Empty, Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { DeliveriesModal } from './deliveries-modal';

type Webhook = Schemas['Webhook'];

const EVENTS: Webhook['events'] = ['link.created', 'link.changed', 'link.deleted', 'link.blocked', 'link.clicked'];

export function Webhooks(): ReactNode {
  const [[modal, show], act] = [useModal(), useAct()];
  const list = useQuery({ queryKey: ['webhooks'], queryFn: () => ok(api.GET('/api/v1/webhooks')) });

  const save = async ({ text, all }: Values, id: string | undefined): Promise<void> => {
    const body = { url: withScheme(text('url')), events: all('events') as Webhook['events'] };
    if (id) {
      await ok(api.PATCH('/api/v1/webhooks/{id}', { params: { path: { id } }, body }));
      return;
    }
    const { secret } = await ok(api.POST('/api/v1/webhooks', { body }));
    show((close) => <SecretModal title="The secret that signs its deliveries" secret={secret} close={close} />);
  };
  const edit = (webhook?: Webhook): void =>
    show((close) => (
      <FormModal
        title={webhook ? 'Edit the webhook' : 'New webhook'}
        verb={webhook ? 'Save' : 'Create'}
        action={(values) => save(values, webhook?.id)}
        close={close}
      >
        <AddressField name="url" label="Address" defaultValue={webhook?.url} />
        <Group name="events" label="Events">
          {EVENTS.map((event) => (
            <Checkbox
              key={event}
              name="events"
              value={event}
              label={event}
              defaultChecked={webhook?.events.includes(event) ?? event === 'link.created'}
            />
          ))}
        </Group>
      </FormModal>
    ));
  const actionsFor = (webhook: Webhook): ReactNode => {
    const [params, isOff] = [{ path: { id: webhook.id } }, webhook.is_disabled];
    const remove = (): void =>
      ask(show, {
        title: 'Delete the webhook?',
        consequence: `Nothing more is sent to ${webhook.url}.`,
        verb: 'Delete',
        isDangerous: true,
        action: () => ok(api.DELETE('/api/v1/webhooks/{id}', { params })),
      });
    const toggle = (): Promise<unknown> =>
      ok(api.PATCH('/api/v1/webhooks/{id}', { params, body: { is_disabled: !isOff } }));
    const actions = [
      { name: 'Edit', run: () => edit(webhook) },
      { name: isOff ? 'Enable' : 'Disable', run: () => act(toggle, isOff ? 'Enabled' : 'Disabled') },
      { name: 'Delete', isDangerous: true, run: remove },
    ];
    return (
      <>
        <button type="button" onClick={() => show((close) => <DeliveriesModal webhook={webhook} close={close} />)}>
          Deliveries
        </button>
        <ActionMenu label={`Actions for ${webhook.url}`} actions={actions} />
      </>
    );
  };

  return (
    <Card
      title="Webhooks"
      about="Signed by the Standard Webhooks scheme, and retried."
      action={
        <button type="button" className="primary" onClick={() => edit()}>
          New webhook
        </button>
      }
    >
      <Loaded query={list}>
        {({ webhooks }) => (
          <Table
            rows={webhooks}
            keyOf={({ id }) => id}
            empty={
              <Empty icon={<WebhookIcon />} title="No webhooks">
                Have your server told of new links, changes and clicks.
              </Empty>
            }
            columns={{
              Address: ({ url, is_disabled, disabled_reason }) => (
                <>
                  <strong>{url}</strong> {is_disabled && <span className="badge caution">Disabled</span>}
                  <small>{disabled_reason}</small>
                </>
              ),
              Events: ({ events }) => <Badges names={events} />,
              Actions: actionsFor,
            }}
          />
        )}
      </Loaded>
      {modal}
    </Card>
  );
}
