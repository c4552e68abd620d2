import { Injectable } from '@nestjs/common';
import { Clock, DAY, HOUR } from '../../../common/clock.js';
import { Settings } from '../../../common/config/settings.js';
import { ClickHouse } from '../../../common/storage/clickhouse/clickhouse.js';
import { DIMENSIONS } from '../dimensions.js';
import { BUCKET } from '../report.js';
import { joinSlices, ROWS_AT_ONCE, type Slice } from './slices.js';

const MOMENT = 50;
const rfc3339 = (time: string): string =>
  `concat(replaceOne(toString(toDateTime64(${time}, 3, 'UTC')), ' ', 'T'), 'Z')`;
const between = (column: string): string =>
  `${column} >= fromUnixTimestamp64Milli({from:Int64}) AND ${column} < fromUnixTimestamp64Milli({to:Int64})`;

/** Without the visitor's id, which is the visitor's data and not the owner's. */
const clicks = (
  narrowing: string,
): string => `SELECT 'click' AS type, link_id AS clicks_id, ${rfc3339('time')} AS at, is_bot, ${DIMENSIONS.join(', ')}, region
  FROM clicks WHERE owner_id = {owner:UUID} AND ${between('time')} ${narrowing} ORDER BY time`;
/** The raw clicks are sorted by time and link, so over a long stretch the owner alone would mean reading everyone's. */
const THEIR_LINKS = 'AND link_id IN (SELECT subject_id FROM click_totals WHERE owner_id = {owner:UUID})';
const SUMMARIES = `SELECT 'click_summary' AS type, link_id AS clicks_id, ${rfc3339('bucket')} AS at, ${DIMENSIONS.join(', ')},
    sum(clicks) AS total_clicks, sum(click_details.bot_clicks) AS bot_clicks
  FROM click_details WHERE owner_id = {owner:UUID} AND ${between('bucket')} AND cityHash64(link_id, referrer) % {parts:UInt32} = {part:UInt32}
  GROUP BY ALL ORDER BY at`;

const BUCKETS = `SELECT toInt64(bucket) * 1000 AS start, sum(clicks + bot_clicks) AS count FROM click_counts
  WHERE owner_id = {owner:UUID} AND subject_id = {owner:UUID} GROUP BY start ORDER BY start`;
const MOMENTS = `SELECT intDiv(toUnixTimestamp64Milli(time), ${MOMENT}) * ${MOMENT} AS start, count() AS count FROM clicks
  WHERE owner_id = {owner:UUID} AND ${between('time')} GROUP BY start ORDER BY start`;

/** All that is known of the clicks on an owner's links, in pieces of bounded size. */
@Injectable()
export class ClickExport {
  constructor(
    private readonly clickhouse: ClickHouse,
    private readonly settings: Settings,
    private readonly clock: Clock,
  ) {}

  check(): Promise<unknown> {
    return this.clickhouse.ping();
  }

  /** Single clicks for as far back as they are kept, and sums by the quarter hour before that. Oldest first. */
  async *clicks(owner: string): AsyncGenerator<object[]> {
    const rawFrom = Math.floor(this.clock.now() / DAY - this.settings.retentionDays.clicks + 1) * DAY;
    const buckets = await this.clickhouse.select<Slice>(BUCKETS, { owner });
    for (const { from, to, count } of joinSlices(
      buckets.filter(({ start }) => start < rawFrom),
      BUCKET,
    )) {
      const parts = Math.ceil(count / ROWS_AT_ONCE);
      for (let part = 0; part < parts; part++)
        yield await this.clickhouse.select<object>(SUMMARIES, { owner, from, to, parts, part });
    }
    for (const { count, ...range } of joinSlices(
      buckets.filter(({ start }) => start >= rawFrom),
      BUCKET,
    )) {
      // Clicks come in bursts, so a busy quarter hour is cut where they are, and not evenly.
      const pieces =
        count > ROWS_AT_ONCE
          ? joinSlices(await this.clickhouse.select<Slice>(MOMENTS, { owner, ...range }), MOMENT)
          : [range];
      for (const { from, to } of pieces)
        yield await this.clickhouse.select<object>(clicks(to - from > HOUR ? THEIR_LINKS : ''), { owner, from, to });
    }
  }
}
