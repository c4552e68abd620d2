import { Injectable } from '@nestjs/common';
import type { Position } from '../../../common/page.js';
import { ClickHouse, literal } from '../../../common/storage/clickhouse/clickhouse.js';
import { DIMENSIONS, type Dimension } from '../dimensions.js';
import { BUCKET, type Selection, type Subject } from '../report.js';
import { detailsOf, inRange, isFiltered, linksOf, matching, sumsOf } from './subject-sql.js';

export const CLICK_ID = `concat(toString(batch_id), '-', toString(batch_index))`;

export interface RawClick extends Position, Record<Dimension, string> {
  readonly clicksId: string;
  readonly isBot: boolean;
}

export const RAW_CLICK = `${CLICK_ID} AS id, toUnixTimestamp64Milli(time) AS createdAt,
  link_id AS clicksId, is_bot AS isBot, ${DIMENSIONS.join(', ')}`;

@Injectable()
export class RawClickStore {
  constructor(private readonly clickhouse: ClickHouse) {}

  /** Newest first. The rollups say how far back the page reaches and on which links, so that only those rows are read. */
  async list(
    subject: Subject,
    selection: Selection,
    hasBots: boolean,
    before: Position | undefined,
    count: number,
  ): Promise<RawClick[]> {
    const to = Math.min(
      selection.to ?? Infinity,
      before ? Math.floor(before.createdAt / BUCKET + 1) * BUCKET : Infinity,
    );
    const whole = { ...selection, to: before ? to - BUCKET : to };
    const counts = isFiltered(selection)
      ? detailsOf(subject, whole)
      : `click_counts WHERE ${sumsOf(subject)} AND ${inRange(whole)}`;
    const [enough] = await this.clickhouse.select<{ start: number }>(
      `SELECT toInt64(bucket) * 1000 AS start FROM (
        SELECT bucket, sum(sum(clicks${hasBots ? ' + bot_clicks' : ''})) OVER (ORDER BY bucket DESC) AS passed FROM ${counts} GROUP BY bucket
      ) WHERE passed >= ${count} ORDER BY bucket DESC LIMIT 1`,
    );
    const range = { from: enough?.start ?? selection.from, to };
    const conditions = [
      linksOf(subject, 'link_id'),
      'ownerId' in subject &&
        `link_id IN (SELECT subject_id FROM click_counts WHERE ${linksOf(subject, 'subject_id')} AND ${inRange(range)})`,
      inRange(range, 'time'),
      matching(selection),
      !hasBots && 'NOT is_bot',
      before && `createdAt <= ${before.createdAt} AND (createdAt, id) < (${before.createdAt}, ${literal(before.id)})`,
    ];
    return this.clickhouse.select<RawClick>(
      `SELECT ${RAW_CLICK} FROM clicks WHERE ${conditions.filter(Boolean).join(' AND ')} ORDER BY createdAt DESC, id DESC LIMIT ${count}`,
    );
  }
}
