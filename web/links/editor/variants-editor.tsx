import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { AddressField, Group, TextField } from '../../ui/field';
import { percent } from '../../ui/format';
import { letterOf } from '../variant-letter';
import type { DraftProps, VariantDraft } from './draft';

export function VariantsEditor({ draft: { variants, long_url }, change }: DraftProps): ReactNode {
  const total = variants.reduce((sum, { weight }) => sum + (Number(weight) || 0), 0);
  const blank = { name: '', long_url: '', weight: '50' };
  const added = variants.length === 0 ? [{ ...blank, long_url }, blank] : [blank];
  return (
    <Group
      name="variants"
      label="Variants"
      isLabelHidden
      hint="They share the visitors whom no rule takes, in place of the destination. Each visitor stays with one."
    >
      {variants.map((variant, at) => {
        const set = (changes: Partial<VariantDraft>): void =>
          change({ variants: variants.with(at, { ...variant, ...changes }) });
        return (
          <div key={at} className="part variant" role="group" aria-label={`Variant ${letterOf(at)}`}>
            <AddressField
              name={`variants[${at}].long_url`}
              label="Address"
              value={variant.long_url}
              onChange={({ target }) => set({ long_url: target.value })}
            />
            <TextField
              name={`variants[${at}].name`}
              label="Name"
              placeholder={letterOf(at)}
              value={variant.name}
              onChange={({ target }) => set({ name: target.value })}
            />
            <TextField
              name={`variants[${at}].weight`}
              label="Weight"
              inputMode="numeric"
              hint={percent(Number(variant.weight) || 0, total)}
              value={variant.weight}
              onChange={({ target }) => set({ weight: target.value })}
            />
            <button
              type="button"
              className="icon"
              aria-label="Remove the variant"
              onClick={() => change({ variants: variants.toSpliced(at, 1) })}
            >
              <Trash2 />
            </button>
          </div>
        );
      })}
      <button type="button" onClick={() => change({ variants: [...variants, ...added] })}>
        <Plus /> {variants.length === 0 ? 'Split the visitors' : 'Add a variant'}
      </button>
    </Group>
  );
}
