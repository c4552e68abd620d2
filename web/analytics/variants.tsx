import type { ReactNode } from 'react';
import type { Link } from '../api/client';
import { withoutScheme } from '../links/address';
import { letterOf } from '../links/variant-letter';
import { Card } from '../ui/card';
import { count, percent } from '../ui/format';
import { useChoices } from '../ui/query-string';
import { Sparkline } from '../ui/sparkline';
import { Loaded } from '../ui/states';
import { withGapsFilled } from './range';
import { useReport, type Selection } from './report';
import { useNow } from './use-now';

/** They stay side by side while the rest of the page is filtered by one of them. */
export function Variants({ link, selection }: { link: Link; selection: Selection }): ReactNode {
  const [[{ variant: chosen }, choose], now] = [useChoices(), useNow()];
  const scope = { ...selection.scope, variant: undefined };
  const report = useReport({ ...selection, scope, groupBy: 'variant' });
  const weights = link.variants.reduce((sum, { weight }) => sum + weight, 0);
  const variants = link.variants.map((variant, at) => ({ ...variant, name: variant.name ?? letterOf(at) }));
  return (
    <Card title="Variants">
      <Loaded query={report}>
        {({ series, variant_distribution }) => {
          const clicks = new Map(Object.entries(variant_distribution));
          const total = variants.reduce((sum, { name }) => sum + (clicks.get(name) ?? 0), 0);
          const top = Math.max(
            0,
            ...series.filter(({ variant }) => variant !== 'unknown').map((point) => point.clicks),
          );
          return (
            <div className="variants">
              {variants.map(({ name, long_url, weight }) => (
                <button
                  key={name}
                  type="button"
                  aria-pressed={chosen === name}
                  onClick={() => choose({ variant: chosen === name ? undefined : name })}
                >
                  <strong className="clip">{name}</strong>
                  <small className="clip">{withoutScheme(long_url)}</small>
                  <b>{count(clicks.get(name) ?? 0, 'click')}</b>
                  <small>
                    {percent(clicks.get(name) ?? 0, total)} of them, set to {percent(weight, weights)}
                  </small>
                  <Sparkline
                    top={top}
                    values={withGapsFilled(
                      series.filter(({ variant }) => variant === name),
                      selection.range,
                      now,
                    ).map((point) => point.clicks)}
                  />
                </button>
              ))}
            </div>
          );
        }}
      </Loaded>
    </Card>
  );
}
