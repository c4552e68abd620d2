import { literal } from '../../../common/storage/clickhouse/clickhouse.js';
import type { Selection, Subject } from '../report.js';

const LAST_SECOND = 2 ** 32 - 1;

/** The condition for the subject's rows in a table that has `owner_id`, and a link's id in this column. */
export function linksOf(subject: Subject, column: 'link_id' | 'subject_id'): string {
  if ('linkId' in subject)
    return `owner_id IN (${subject.ownerIds.map(literal).join()}) AND ${column} = ${literal(subject.linkId)}`;
  const owned = `owner_id = ${literal(subject.ownerId)}`;
  const narrowings = [
    subject.tag !== undefined && `has(tag_keys, ${literal(subject.tag)})`,
    subject.domain !== undefined && `domain = ${literal(subject.domain)}`,
  ].filter(Boolean);
  if (narrowings.length === 0) return column === 'link_id' ? owned : `${owned} AND subject_id != owner_id`;
  return `${owned} AND ${column} IN (SELECT clicks_id FROM link_index FINAL WHERE ${owned} AND ${narrowings.join(' AND ')})`;
}

/** Whether the rollups have rows for the subject itself, and not just for each of its links. */
export function isSummed(subject: Subject): boolean {
  return 'linkId' in subject || (subject.tag === undefined && subject.domain === undefined);
}

/** Like `linksOf`, for a rollup by subject, in which all of an owner's links are summed already. */
export function sumsOf(subject: Subject): string {
  if ('linkId' in subject || !isSummed(subject)) return linksOf(subject, 'subject_id');
  return `owner_id = ${literal(subject.ownerId)} AND subject_id = ${literal(subject.ownerId)}`;
}

export function inRange({ from = 0, to = Infinity }: Pick<Selection, 'from' | 'to'>, column = 'bucket'): string {
  const at = (time: number): string =>
    `toDateTime(${Math.min(Math.max(Math.floor(time / 1000), 0), LAST_SECOND)}, 'UTC')`;
  return `${column} >= ${at(from)} AND ${column} < ${at(to)}`;
}

export function isFiltered({ filters }: Selection): boolean {
  return Object.keys(filters).length > 0;
}

export function matching({ filters }: Selection): string {
  const tests = Object.entries(filters).map(([name, value]) => `lower(${name}) = lower(${literal(value)})`);
  return tests.join(' AND ') || '1';
}

/** The selected rows of the one rollup that has every dimension in its key. */
export function detailsOf(subject: Subject, selection: Selection): string {
  return `click_details WHERE ${linksOf(subject, 'link_id')} AND ${inRange(selection)} AND ${matching(selection)}`;
}
