import { useState, type ReactNode } from 'react';
import type { Link } from '../api/client';
import { useAct } from '../ui/act';
import { count } from '../ui/format';
import { FormModal } from '../ui/form-modal';
import { ActionMenu } from '../ui/menu';
import type { ShowModal } from '../ui/modal';
import { editAll } from './bulk-calls';
import { DeleteModal } from './delete-modal';
import { TagsField } from './tags-field';

interface Props {
  links: Link[];
  selected: Link[];
  select: (links: Link[]) => void;
  show: ShowModal;
}

export function BulkBar({ links, selected, select, show }: Props): ReactNode {
  const [act, these] = [useAct(), count(selected.length, 'link')];
  const retag = (field: 'add_tags' | 'remove_tags'): void =>
    show((close) => <TagsModal links={selected} field={field} close={close} />);
  const actions = [
    { name: 'Add tags', run: () => retag('add_tags') },
    { name: 'Remove tags', run: () => retag('remove_tags') },
    { name: 'Enable', run: () => act(() => editAll(selected, { is_disabled: false }), `Enabled ${these}`) },
    { name: 'Disable', run: () => act(() => editAll(selected, { is_disabled: true }), `Disabled ${these}`) },
    { name: 'Delete', isDangerous: true, run: () => show((close) => <DeleteModal links={selected} close={close} />) },
  ];
  return (
    <div className="bulk row">
      <label className="check">
        <input
          type="checkbox"
          checked={selected.length === links.length}
          ref={(box) => {
            if (box) box.indeterminate = selected.length > 0 && selected.length < links.length;
          }}
          onChange={() => select(selected.length > 0 ? [] : links)}
        />
        {selected.length > 0 ? `${these} selected` : 'Select all on this page'}
      </label>
      {selected.length > 0 && <ActionMenu label="Change the selected" icon="Change the selected" actions={actions} />}
    </div>
  );
}

function TagsModal({
  links,
  field,
  close,
}: {
  links: Link[];
  field: 'add_tags' | 'remove_tags';
  close: () => void;
}): ReactNode {
  const [tags, setTags] = useState<string[]>([]);
  const verb = field === 'add_tags' ? 'Add tags' : 'Remove tags';
  return (
    <FormModal
      title={`${verb}: ${count(links.length, 'link')}`}
      verb={verb}
      action={() => editAll(links, { [field]: tags })}
      close={close}
    >
      <TagsField name={field} tags={tags} change={setTags} />
    </FormModal>
  );
}
