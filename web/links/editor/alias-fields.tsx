import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, ApiError, ok } from '../../api/client';
import { useActiveDomains } from '../../api/lists';
import { Checkbox, SelectField, TextField } from '../../ui/field';
import { useSettled } from '../../ui/use-settled';
import type { DraftProps } from './draft';

export function AliasFields({ draft, change }: DraftProps): ReactNode {
  const [domains, typed] = [useActiveDomains(), draft.custom_alias.trim()];
  const query = { custom_alias: useSettled(typed, 350), domain: draft.domain || undefined };
  const check = useQuery({
    queryKey: ['alias', query],
    queryFn: () => ok(api.GET('/api/v1/alias-check', { params: { query } })),
    enabled: query.custom_alias !== '',
    gcTime: 0,
  });
  const { data, error } = query.custom_alias === typed ? check : { data: undefined, error: undefined };
  const refusal =
    error instanceof ApiError && error.status === 400 ? error.message.replace(/^custom_alias/, 'Alias') : undefined;
  return (
    <>
      <div className="columns">
        <SelectField
          name="domain"
          label="Domain"
          value={draft.domain}
          onChange={({ target }) => change({ domain: target.value })}
        >
          {domains.map(({ domain, is_default }) => (
            <option key={domain} value={is_default ? '' : domain}>
              {domain}
            </option>
          ))}
        </SelectField>
        <TextField
          name="custom_alias"
          label="Alias"
          placeholder="Leave empty for a random code"
          autoCapitalize="off"
          spellCheck={false}
          value={draft.custom_alias}
          onChange={({ target }) => change({ custom_alias: target.value })}
          hint={data?.is_free && <span className="good">This alias is free</span>}
          error={data?.is_free === false ? 'This alias is taken' : refusal}
        />
      </div>
      {typed === '' && (
        <Checkbox
          label="Use a long code that cannot be guessed"
          checked={draft.unlisted}
          onChange={({ target }) => change({ unlisted: target.checked })}
        />
      )}
    </>
  );
}
