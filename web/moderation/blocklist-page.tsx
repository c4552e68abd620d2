import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, ok } from '../api/client';
import { Card } from '../ui/card';
import { TextField } from '../ui/field';
import type { Values } from '../ui/form';
import { FormModal } from '../ui/form-modal';
import { number, Time } from '../ui/format';
import { useModal } from '../ui/modal';
import { usePages } from '../ui/pages';
import { ask } from '../ui/question';
import { Empty, Loaded } from '../ui/states';
import { Table } from '../ui/table';

export function BlocklistPage(): ReactNode {
  const [modal, show] = useModal();
  const [pages, pager] = usePages(['blocklist'], (cursor) =>
    ok(api.GET('/internal/v1/blocklist', { params: { query: { cursor } } })),
  );
  const create = ({ text }: Values): Promise<unknown> =>
    ok(
      api.POST('/internal/v1/blocklist', {
        body: { entry: text('entry').trim(), reason: text('reason') || undefined },
      }),
    );
  const add = (): void =>
    show((close) => (
      <FormModal title="Add to the blocklist" verb="Block" isDangerous action={create} close={close}>
        <TextField
          name="entry"
          label="Domain or address"
          subject="It"
          autoCapitalize="off"
          hint="A domain covers its subdomains. Links that lead there are taken down."
        />
        <TextField name="reason" label="Reason" />
      </FormModal>
    ));
  const remove = (entry: string): void =>
    ask(show, {
      title: `Remove ${entry}?`,
      consequence: 'Links may lead there again.',
      verb: 'Remove',
      action: () => ok(api.DELETE('/internal/v1/blocklist', { body: { entry } })),
    });
  return (
    <>
      <h1>Blocklist</h1>
      <Card
        title="Entries"
        about="No link may lead to these."
        action={
          <button type="button" className="primary" onClick={add}>
            Add an entry
          </button>
        }
      >
        <Loaded query={pages}>
          {({ entries }) => (
            <Table
              rows={entries}
              keyOf={({ entry }) => entry}
              empty={<Empty title="No entries" />}
              columns={{
                Entry: ({ entry }) => <strong>{entry}</strong>,
                Reason: ({ reason }) => reason,
                Added: ({ created_at }) => <Time at={created_at} />,
                Actions: ({ entry }) => (
                  <button type="button" onClick={() => remove(entry)}>
                    Remove
                  </button>
                ),
              }}
            />
          )}
        </Loaded>
        {pager}
      </Card>
      <Feeds />
      {modal}
    </>
  );
}

function Feeds(): ReactNode {
  const list = useQuery({ queryKey: ['feeds'], queryFn: () => ok(api.GET('/internal/v1/blocklist/feeds')) });
  return (
    <Card title="Feeds">
      <Loaded query={list}>
        {({ feeds }) => (
          <Table
            rows={feeds}
            empty={<Empty title="No feeds">Name files or addresses of threat lists in KURZ_BLOCKLISTS.</Empty>}
            columns={{
              Feed: ({ name, failure }) => (
                <>
                  <strong>{name}</strong>
                  <small className="alarm">{failure}</small>
                </>
              ),
              Entries: ({ entries }) => number(entries),
              'Unreadable lines': ({ unreadable_lines }) => number(unreadable_lines),
              Loaded: ({ loaded_at }) => (loaded_at ? <Time at={loaded_at} isExact /> : 'Not yet'),
            }}
          />
        )}
      </Loaded>
    </Card>
  );
}
