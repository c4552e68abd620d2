import { useState, type ReactNode } from 'react';
import { Card } from '../ui/card';
import { number, percent } from '../ui/format';
import { useChoices } from '../ui/query-string';
import { nameOf, OTHER, type Dimension, type Report } from './report';

interface Bar {
  name: string;
  clicks: number;
  choose: (() => void) | undefined;
  isChosen?: boolean;
}

const AT_FIRST = 7;

export function Bars({ bars, total }: { bars: Bar[]; total?: number }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const top = Math.max(...bars.map(({ clicks }) => clicks));
  if (bars.length === 0) return <p className="state">No clicks in this range</p>;
  return (
    <div className="bars">
      <ol>
        {bars.slice(0, showsAll ? undefined : AT_FIRST).map(({ name, clicks, choose, isChosen }, at) => (
          <li key={at}>
            <button type="button" onClick={choose} disabled={!choose} aria-pressed={isChosen}>
              <i style={{ width: `${(100 * clicks) / top}%` }} />
              <span className="clip grow">{name}</span>
              <span>{number(clicks)}</span>
              {total !== undefined && <small>{percent(clicks, total)}</small>}
            </button>
          </li>
        ))}
      </ol>
      {bars.length > AT_FIRST && (
        <button type="button" className="plain" onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${bars.length}`}
        </button>
      )}
    </div>
  );
}

/** A click on a bar filters the whole page by it, and a second click undoes that. */
export function Breakdown({
  title,
  dimension,
  report,
}: {
  title: string;
  dimension: Dimension;
  report: Report;
}): ReactNode {
  const [choices, choose] = useChoices();
  const entries = Object.entries(report[`${dimension}_distribution`]);
  const bars = entries
    .sort(([a, aClicks], [b, bClicks]) => Number(a === OTHER) - Number(b === OTHER) || bClicks - aClicks)
    .map(([value, clicks]): Bar => {
      const isChosen = choices[dimension] === value;
      const toggle = (): void => choose({ [dimension]: isChosen ? undefined : value });
      return { name: nameOf(dimension, value), clicks, isChosen, choose: value === OTHER ? undefined : toggle };
    });
  return (
    <Card title={title}>
      <Bars bars={bars} total={entries.reduce((sum, [, clicks]) => sum + clicks, 0)} />
    </Card>
  );
}
