import type { ReactNode } from 'react';
import { useAccount } from '../account/gate';
import { api, ok, type Schemas } from '../api/client';
import { useDomains } from '../api/lists';
import { useAct } from '../ui/act';
import { Card } from '../ui/card';
import { Copyable } from '../ui/copy';
import { TextField } from '../ui/field';
import { FormModal } from '../ui/form-modal';
import { ActionMenu } from '../ui/menu';
import { useModal } from '../ui/modal';
import { ask } from '../ui/question';
import { Loaded } from '../ui/states';
import { Table } from '../ui/table';
import { DomainEditor } from './domain-editor';

type Domain = Schemas['Domain'];

export function Domains(): ReactNode {
  const [{ role, user_id }, [modal, show], act] = [useAccount(), useModal(), useAct()];
  const list = useDomains();

  const add = (): void =>
    show((close) => (
      <FormModal
        title="Add a domain"
        verb="Add"
        action={({ text }) => ok(api.POST('/api/v1/domains', { body: { domain: text('domain').trim() } }))}
        close={close}
      >
        <TextField
          name="domain"
          label="Domain"
          placeholder="go.example.com"
          autoCapitalize="off"
          hint="Its DNS must lead to this Kurz."
        />
      </FormModal>
    ));
  const actionsFor = ({ domain, status, is_default, owner_id }: Domain): ReactNode => {
    const params = { path: { domain } };
    const remove = (): void =>
      ask(show, {
        title: `Remove ${domain}?`,
        consequence:
          'Its links keep working until you delete them. No new ones can be made, and its front page, its page for unknown codes and its app-link files go.',
        verb: 'Remove',
        isDangerous: true,
        action: () => ok(api.DELETE('/api/v1/domains/{domain}', { params })),
      });
    if (role !== 'admin' && owner_id !== user_id && status === 'active') return null;
    const actions = [
      status === 'active' && {
        name: 'Edit',
        run: () => show((close) => <DomainEditor domain={domain} close={close} />),
      },
      !is_default && { name: 'Remove', isDangerous: true, run: remove },
    ];
    return (
      <>
        {status === 'pending' && (
          <button
            type="button"
            onClick={() => act(() => ok(api.POST('/api/v1/domains/{domain}/verify', { params })), `${domain} is yours`)}
          >
            Verify
          </button>
        )}
        <ActionMenu label={`Actions for ${domain}`} actions={actions} />
      </>
    );
  };

  return (
    <Card
      title="Domains"
      about="Each has its own codes."
      action={
        <button type="button" className="primary" onClick={add}>
          Add a domain
        </button>
      }
    >
      <Loaded query={list}>
        {({ domains }) => (
          <Table
            rows={domains}
            keyOf={({ domain }) => domain}
            columns={{
              Domain: ({ domain, is_default, is_shared }) => (
                <>
                  <strong>{domain}</strong>{' '}
                  {(is_default || is_shared) && <span className="badge">{is_default ? 'Default' : 'Shared'}</span>}
                </>
              ),
              Status: ({ verification }) =>
                verification ? <Proof {...verification} /> : <span className="badge good">Active</span>,
              Actions: actionsFor,
            }}
          />
        )}
      </Loaded>
      {modal}
    </Card>
  );
}

function Proof({ type, name = '', value = '' }: NonNullable<Domain['verification']>): ReactNode {
  return (
    <div className="field">
      <span>
        <span className="badge caution">Pending</span> Add a {type} record with this name and value:
      </span>
      <Copyable text={name} label="Copy the record’s name" />
      <Copyable text={value} label="Copy the record’s value" />
    </div>
  );
}
