import '../styles/analytics.css';
import { useQuery } from '@tanstack/react-query';
import { lazy, Suspense, type ReactNode } from 'react';
import { Link as Anchor } from 'wouter';
import { api, named, ok } from '../api/client';
import { labelOf, withoutScheme } from '../links/address';
import { StatusBadge } from '../links/status-badge';
import { Card } from '../ui/card';
import { Figure } from '../ui/figure';
import { count, LOCAL_ZONE } from '../ui/format';
import { useChoices } from '../ui/query-string';
import { Loaded, Loading } from '../ui/states';
import { Breakdown } from './bars';
import { Controls, FilterChips } from './controls';
import { LiveCounter } from './live-counter';
import { rangeOf, withGapsFilled } from './range';
import { DIMENSIONS, useReport, type Report, type Selection } from './report';
import { TopLinks } from './top-links';
import { useNow } from './use-now';
import { Variants } from './variants';

const TimeChart = lazy(() => import('./time-chart'));
const WorldMap = lazy(() => import('./world-map'));

export default function AnalyticsPage(): ReactNode {
  const [[choices], now] = [useChoices(), useNow()];
  const { code, tag, domain, zone = LOCAL_ZONE } = choices;
  const filters = Object.fromEntries(Object.keys(DIMENSIONS).map((name) => [name, choices[name]]));
  const selection: Selection = {
    code,
    scope: { ...filters, domain, tag: code ? undefined : tag },
    range: rangeOf(choices, zone, now),
  };
  const report = useReport(selection);
  const { data: link } = useQuery({
    queryKey: ['link', code, domain],
    queryFn: () => ok(api.GET('/api/v1/links/{code}', { params: named({ short_code: code ?? '', domain }) })),
    enabled: code !== undefined,
  });

  return (
    <>
      <header className="heading">
        <div>
          <h1>
            {code === undefined ? 'Analytics' : link ? labelOf(link) : code} {link && <StatusBadge link={link} />}
          </h1>
          {link && (
            <p className="soft clip">
              <Anchor href="/analytics">All links</Anchor> · {link.title ?? withoutScheme(link.long_url)}
            </p>
          )}
        </div>
        <Controls selection={selection} />
      </header>
      <FilterChips />
      <Loaded query={report}>
        {(data) => (
          <div className="stack" aria-busy={report.isPlaceholderData}>
            <section className="card" aria-label="Clicks over time">
              <dl className="figures">
                <Figure name="Clicks" value={data.total_clicks} />
                <Figure
                  name="Visitors"
                  value={data.unique_visitors}
                  about="Each is counted once a day for each link."
                />
                <Figure name="Bots" value={data.bot_clicks} about="They are in no other figure." />
                <LiveCounter key={JSON.stringify([code, selection.scope])} selection={selection} />
              </dl>
              <div className="chart">
                <Suspense fallback={<Loading />}>
                  <TimeChart points={withGapsFilled(data.series, selection.range, now)} range={selection.range} />
                </Suspense>
              </div>
              <Undated report={data} />
            </section>
            {link && link.variants.length > 0 && <Variants link={link} selection={selection} />}
            <Breakdowns report={data} selection={selection} />
          </div>
        )}
      </Loaded>
    </>
  );
}

function Undated({ report: { total_clicks, series } }: { report: Report }): ReactNode {
  const rest = series.reduce((left, { clicks }) => left - clicks, total_clicks);
  if (rest <= 0) return null;
  return (
    <p className="padded soft">
      The total includes {count(rest, 'click')} with no details: imported, or older than reports are kept.
    </p>
  );
}

function Breakdowns({ report, selection }: { report: Report; selection: Selection }): ReactNode {
  // The geo-IP file that Kurz comes with has countries only.
  const knowsCities = Object.keys(report.city_distribution).some((city) => city !== 'unknown');
  return (
    <div className="panels">
      <Card title="World">
        <Suspense fallback={<Loading />}>
          <WorldMap clicks={report.country_distribution} />
        </Suspense>
      </Card>
      <Breakdown title="Countries" dimension="country" report={report} />
      {selection.code === undefined && <TopLinks selection={selection} />}
      <Breakdown title="Referrers" dimension="referrer" report={report} />
      {knowsCities && <Breakdown title="Cities" dimension="city" report={report} />}
      <Breakdown title="Devices" dimension="device" report={report} />
      <Breakdown title="Browsers" dimension="browser" report={report} />
      <Breakdown title="Systems" dimension="os" report={report} />
      <small>
        <a href="https://db-ip.com" rel="noreferrer">
          IP geolocation by DB-IP
        </a>
        , unless this server has another source.
      </small>
    </div>
  );
}
