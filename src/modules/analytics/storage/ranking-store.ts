import { Injectable } from '@nestjs/common';
import { ClickHouse, literal } from '../../../common/storage/clickhouse/clickhouse.js';
import type { OwnerSubject, Selection } from '../report.js';
import { detailsOf, inRange, isFiltered, linksOf } from './subject-sql.js';

export const RANKED = ['link', 'tag', 'domain'] as const;

interface Rank {
  /** A tag, a stored domain, or the id that a link's clicks have. */
  readonly name: string;
  readonly clicks: number;
  readonly lastClickAt: number;
}

/** Which links, tags and domains have the most clicks. A link counts under the tags that it has now. */
@Injectable()
export class RankingStore {
  constructor(private readonly clickhouse: ClickHouse) {}

  top(by: (typeof RANKED)[number], subject: OwnerSubject, selection: Selection, count: number): Promise<Rank[]> {
    const rollup = selection.isLifetime ? 'click_totals WHERE' : `click_counts WHERE ${inRange(selection)} AND`;
    const [id, source] = isFiltered(selection)
      ? ['link_id', detailsOf(subject, selection)]
      : ['subject_id', `${rollup} ${linksOf(subject, 'subject_id')}`];
    const byLink = `(SELECT ${id} AS clicks_id, sum(clicks) AS total, max(last_click_at) AS latest FROM ${source}
      GROUP BY clicks_id HAVING total > 0) AS sums`;
    const joined = (columns: string, where: string): string =>
      `(SELECT clicks_id, ${columns} FROM link_index FINAL ${where} owner_id = ${literal(subject.ownerId)} AND code != '') AS links
      JOIN ${byLink} USING clicks_id GROUP BY key`;
    const [name, groups] = (
      {
        link: ['toString(clicks_id)', `${byLink} GROUP BY clicks_id`],
        tag: ['min(typed)', joined('typed, key', 'ARRAY JOIN tags AS typed, tag_keys AS key WHERE')],
        domain: ['key', joined('domain AS key', 'WHERE')],
      } as const
    )[by];
    return this.clickhouse.select<Rank>(
      `SELECT ${name} AS name, sum(total) AS clicks, toUnixTimestamp64Milli(max(latest)) AS lastClickAt FROM ${groups}
      ORDER BY clicks DESC, name LIMIT ${count}`,
    );
  }
}
