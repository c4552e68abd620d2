import type { ReactNode } from 'react';
import type { Link } from '../api/client';
import { count } from '../ui/format';
import { FormModal } from '../ui/form-modal';
import { announce } from '../ui/toasts';
import { deleteAll } from './bulk-calls';

export function DeleteModal({ links, close }: { links: Link[]; close: () => void }): ReactNode {
  const these = links.length === 1 ? `/${links[0]?.short_code ?? ''}` : count(links.length, 'link');
  const remove = async (): Promise<void> => {
    await deleteAll(links);
    announce(`Deleted ${these}`);
  };
  return (
    <FormModal title={`Delete ${these}?`} verb="Delete" isDangerous action={remove} close={close} focus="footer button">
      <p>
        A deleted link stops redirecting, its clicks are erased, and its code can never be used again. To pause a link,
        disable it instead.
      </p>
    </FormModal>
  );
}
