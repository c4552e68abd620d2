import type { ComponentProps } from 'react';
import { FormModal } from './form-modal';
import type { ShowModal } from './modal';

type Question = Pick<ComponentProps<typeof FormModal>, 'title' | 'verb' | 'isDangerous' | 'action'> & {
  consequence: string;
};

/** Asks before an action that needs nothing typed. */
export function ask(show: ShowModal, { consequence, ...question }: Question): void {
  show((close) => (
    <FormModal {...question} close={close}>
      <p>{consequence}</p>
    </FormModal>
  ));
}
