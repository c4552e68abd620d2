import type { ReactNode } from 'react';
import { api, ok, type Schemas } from '../api/client';
import { SelectField, TextField } from '../ui/field';
import type { Values } from '../ui/form';
import { FormModal } from '../ui/form-modal';
import type { ShowModal } from '../ui/modal';
import { SecretModal } from '../ui/secret-modal';

type User = Schemas['User'];

export function showKey(show: ShowModal, { api_key }: Schemas['UserWithKey']): void {
  show((close) => <SecretModal title="Their key, with which they set a password" secret={api_key} close={close} />);
}

export function UserEditor({ user, show, close }: { user?: User; show: ShowModal; close: () => void }): ReactNode {
  const save = async ({ text }: Values): Promise<void> => {
    const body = { role: text('role') as User['role'], tier: text('tier').trim() };
    if (user) await ok(api.PATCH('/internal/v1/users/{id}', { params: { path: { id: user.user_id } }, body }));
    else showKey(show, await ok(api.POST('/internal/v1/users', { body: { ...body, email: text('email').trim() } })));
  };
  return (
    <FormModal title={user?.email ?? 'New user'} verb={user ? 'Save' : 'Create'} action={save} close={close}>
      {!user && <TextField name="email" label="Email" type="email" />}
      <SelectField name="role" label="Role" defaultValue={user?.role}>
        <option value="user">User</option>
        <option value="moderator">Moderator</option>
        <option value="admin">Admin</option>
      </SelectField>
      <TextField
        name="tier"
        label="Tier"
        defaultValue={user?.tier ?? 'standard'}
        hint="Sets how fast they may create links: standard, unlimited or one of KURZ_TIERS."
      />
    </FormModal>
  );
}
