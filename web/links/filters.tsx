import type { ReactNode } from 'react';
import { useActiveDomains, useTags } from '../api/lists';
import { Choice, SearchBox } from '../ui/choice';
import { useChoices } from '../ui/query-string';
import { STATUSES } from './status-badge';

export function Filters(): ReactNode {
  return (
    <search className="filters">
      <SearchBox name="q" label="Search" placeholder="Search codes, titles and destinations" maxLength={500} />
      <ScopeChoices />
      <Choice name="status" label="Status" none="Any status" options={Object.entries(STATUSES)} />
      <Choice
        name="sort"
        label="Order"
        none="Newest"
        options={Object.entries({ oldest: 'Oldest', clicks: 'Most clicked' })}
      />
    </search>
  );
}

/** By tag and by domain, where there is a choice. */
export function ScopeChoices(): ReactNode {
  const [[choices], tags, domains] = [useChoices(), useTags(), useActiveDomains().map(({ domain }) => domain)];
  const asOptions = (values: string[]): [string, string][] => values.map((value) => [value, value]);
  return (
    <>
      {(tags.length > 0 || choices.tag) && <Choice name="tag" label="Tag" none="Any tag" options={asOptions(tags)} />}
      {(domains.length > 1 || choices.domain) && (
        <Choice name="domain" label="Domain" none="Any domain" options={asOptions(domains)} />
      )}
    </>
  );
}
