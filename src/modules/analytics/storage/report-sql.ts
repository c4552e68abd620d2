import { DAY } from '../../../common/clock.js';
import { literal } from '../../../common/storage/clickhouse/clickhouse.js';
import { DIMENSIONS, OTHER, type Dimension } from '../dimensions.js';
import { MAX_POINTS, MAX_VALUES, type ReportRequest, type Subject } from '../report.js';
import { detailsOf, inRange, isFiltered, sumsOf } from './subject-sql.js';

/** One row of any part of a report. `time` is in milliseconds, and `extra` holds what only some parts have. */
export interface ReportRow {
  part: 'range' | 'lifetime' | 'point' | Dimension;
  label: string;
  time: number;
  total: number;
  extra: number[];
}

/** Tables with their conditions, and two expressions: the dimension to group by in `grouped`, and the unique visitors. */
type Sources = Record<'counts' | 'facets' | 'grouped' | 'value' | 'visitors', string>;

/** The dimensions that each facet of `click_breakdowns` joins, in the order of its numbers. */
const FACETS: Dimension[][] = [['country', 'city'], ['device', 'browser', 'os', 'variant'], ['referrer']];

const VISITORS = 'uniqCombined64IfMerge(12)(visitors)';
const LAST_CLICK = 'toUnixTimestamp64Milli(max(last_click_at))';

/** A whole report as one query, so that its parts see the tables at one moment. */
export function reportQuery(subject: Subject, request: ReportRequest, sealedDays: readonly number[]): string {
  const { granularity, groupBy } = request;
  const { counts, facets, grouped, value, visitors } = isFiltered(request)
    ? fromDetails(subject, request)
    : fromSums(subject, request, sealedDays);
  const zone = literal(request.timezone);
  const start = `toInt64(${granularity === 'hour' ? 'toStartOfHour' : 'toStartOfDay'}(bucket, ${zone})) * 1000`;
  const commonest = `SELECT ${value} FROM ${grouped} GROUP BY 1 ORDER BY sum(clicks) DESC, 1 LIMIT ${MAX_VALUES}`;
  const group = `if(${value} IN (${commonest}), ${value}, '${OTHER}')`;

  const parts = [
    row({ part: `'range'`, time: LAST_CLICK, extra: `sum(bot_clicks), ${visitors}` }) + counts,
    row({ part: `'lifetime'`, time: LAST_CLICK, extra: 'sum(bot_clicks)' }) + `click_totals WHERE ${sumsOf(subject)}`,
    row({
      part: `'point'`,
      time: start,
      extra: `toUInt32(toDate(any(bucket), ${zone}))`,
      ...(groupBy && { label: group }),
    }) + `${groupBy ? grouped : counts} GROUP BY time, label HAVING total > 0 LIMIT ${MAX_POINTS + 1}`,
    distributionsOf(facets),
  ];
  return `SELECT * FROM (${parts.map((part) => `(${part})`).join(' UNION ALL ')}) ORDER BY time, total DESC, label`;
}

/**
 * Visitors choose their referrers, of which there may be millions. Only the first grouping, which can spill to the disk,
 * has a row for each. The others keep just the commonest.
 */
function distributionsOf(facets: string): string {
  const joined = `SELECT number, joined, sum(clicks) AS share FROM ${facets} GROUP BY number, joined HAVING share > 0`;
  const values = `SELECT dimension, if(dimension = 'referrer', '', value) AS key, sum(share) AS tally,
      groupArraySortedIf(${MAX_VALUES})((-toInt64(share), value), dimension = 'referrer') AS referrers
    FROM (${joined})
    ARRAY JOIN splitByChar('\\t', joined) AS value, ${JSON.stringify(FACETS).replaceAll('"', `'`)}[number] AS dimension
    GROUP BY dimension, key`;
  const dimensions = `SELECT dimension, sum(tally) AS whole,
      if(dimension = 'referrer', any(referrers), groupArraySorted(${MAX_VALUES})((-toInt64(tally), key))) AS commonest
    FROM (${values}) GROUP BY dimension`;
  return `SELECT dimension AS part, listed.2 AS label, toInt64(0) AS time, toUInt64(-listed.1) AS total, [whole] AS extra
    FROM (${dimensions}) ARRAY JOIN commonest AS listed`;
}

function fromSums(subject: Subject, request: ReportRequest, sealedDays: readonly number[]): Sources {
  const { groupBy, granularity, timezone } = request;
  const where = `WHERE ${sumsOf(subject)} AND ${inRange(request)}`;
  const sealed = toRanges(sealedDays)
    .map((range) => `(${inRange(range)})`)
    .join(' OR ');
  /** Each day's rows from the sealed ones if it is among them, and otherwise from its quarter hours. */
  const byDay = (table: string, columns: string, facets: string): string =>
    `(SELECT ${columns} FROM ${table} ${where} ${
      sealed &&
      `AND NOT (${sealed})
      UNION ALL SELECT ${columns} FROM click_days ${where} AND ${facets} AND (${sealed})`
    })`;
  const facets = byDay('click_breakdowns', 'toUInt8(facet) AS number, bucket, joined, clicks', 'facet > 0');
  const facet = FACETS.findIndex((names) => names.some((name) => name === groupBy));
  const isBySealedDay = granularity === 'day' && timezone === 'UTC';
  return {
    counts: `click_counts ${where}`,
    facets,
    grouped: isBySealedDay
      ? `${facets} WHERE number = ${facet + 1}`
      : `click_breakdowns ${where} AND facet = ${facet + 1}`,
    value: `splitByChar('\\t', joined)[${(FACETS[facet]?.findIndex((name) => name === groupBy) ?? 0) + 1}]`,
    visitors: sealed ? `(SELECT ${VISITORS} FROM ${byDay('click_counts', 'visitors', 'facet = 0')})` : VISITORS,
  };
}

/** Joins the days that follow each other. */
function toRanges(days: readonly number[]): { from: number; to: number }[] {
  const ranges: { from: number; to: number }[] = [];
  for (const day of days) {
    const last = ranges.at(-1);
    if (last?.to === day) last.to += DAY;
    else ranges.push({ from: day, to: day + DAY });
  }
  return ranges;
}

/** A filter needs the rollup that has every dimension in its key. */
function fromDetails(subject: Subject, request: ReportRequest): Sources {
  const counts = detailsOf(subject, request);
  const joined = FACETS.map((names) => `concatWithSeparator('\\t', ${names.join(', ')})`).join(', ');
  const facets = `(SELECT ${DIMENSIONS.join(', ')}, clicks FROM ${counts}) ARRAY JOIN [${joined}] AS joined, [1, 2, 3] AS number`;
  return { counts, facets, grouped: counts, value: request.groupBy ?? '', visitors: VISITORS };
}

function row({
  part,
  label = `''`,
  time = '0',
  extra = '',
}: {
  part: string;
  label?: string;
  time?: string;
  extra?: string;
}): string {
  return `SELECT ${part} AS part, ${label} AS label, toInt64(${time}) AS time, sum(clicks) AS total,
    CAST([${extra}] AS Array(UInt64)) AS extra FROM `;
}
