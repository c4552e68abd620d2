import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { addressOf } from '../api/client';
import { ScopeChoices } from '../links/filters';
import { Choice } from '../ui/choice';
import { DownloadLink } from '../ui/download-link';
import { LOCAL_ZONE, ZONES } from '../ui/format';
import { useChoices } from '../ui/query-string';
import { chosenDays, RANGES } from './range';
import { DIMENSIONS, nameOf, type Dimension, type Selection } from './report';
import { useNow } from './use-now';

export function Controls({ selection: { code, scope, range } }: { selection: Selection }): ReactNode {
  const [choices, choose] = useChoices();
  const days = chosenDays(choices, range.timezone, useNow());
  const day = (name: 'from' | 'to', label: string): ReactNode => (
    <input
      type="date"
      aria-label={label}
      // A date that is being typed reads as empty, and must not be written over.
      ref={(input) => {
        if (input && input !== document.activeElement) input.value = days[name];
      }}
      onChange={({ target }) => choose({ [name]: target.value }, true)}
    />
  );
  const route = code === undefined ? '/api/v1/analytics' : '/api/v1/links/{code}/analytics';
  return (
    <div className="filters">
      {code === undefined && <ScopeChoices />}
      <Choice name="range" label="Range" options={RANGES} />
      {choices.range === 'custom' && day('from', 'First day')}
      {choices.range === 'custom' && day('to', 'Last day')}
      <Choice
        name="zone"
        label="Time zone"
        options={ZONES.map((zone) => [zone === LOCAL_ZONE ? '' : zone, zone.replaceAll('_', ' ')])}
      />
      <DownloadLink href={addressOf(route, { ...scope, ...range, format: 'csv' }, code)}>CSV</DownloadLink>
    </div>
  );
}

export function FilterChips(): ReactNode {
  const [choices, choose] = useChoices();
  const chips = (Object.keys(DIMENSIONS) as Dimension[]).flatMap((dimension) => {
    const value = choices[dimension];
    return value === undefined ? [] : [{ dimension, text: `${DIMENSIONS[dimension]}: ${nameOf(dimension, value)}` }];
  });
  if (chips.length === 0) return null;
  return (
    <div className="row wrap" role="group" aria-label="Filters">
      {chips.map(({ dimension, text }) => (
        <button
          key={dimension}
          type="button"
          className="badge accent large"
          aria-label={`Remove the filter ${text}`}
          onClick={() => choose({ [dimension]: undefined })}
        >
          <span className="clip">{text}</span> <X />
        </button>
      ))}
    </div>
  );
}
