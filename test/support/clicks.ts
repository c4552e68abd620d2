import { randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { CLICK_COLUMNS, encodeBatch, type ClickBatch } from '../../src/modules/analytics/click-batch.js';

type Click = Partial<Record<(typeof CLICK_COLUMNS)[number], string | number>>;

export function aBatch(clicks: Click[]): ClickBatch {
  const id = randomUUID();
  const defaults = { batch_id: id, time: Date.now(), link_id: id, owner_id: randomUUID(), visitor: 1, is_bot: 0 };
  const rows = clicks.map((click, index) => {
    const fields: Click = { ...defaults, batch_index: index, ...click };
    return `${CLICK_COLUMNS.map((column) => fields[column] ?? 'unknown').join('\t')}\n`;
  });
  return { id, count: clicks.length, rows: Buffer.from(rows.join('')) };
}

/** An intact frame, as a later Kurz might write it. */
export function aFrameOfFormat(format: number) {
  const frame = encodeBatch(aBatch([{}]));
  frame.writeUInt32BE(format, 8);
  frame.writeUInt32BE(crc32(frame.subarray(4)));
  return frame;
}

/** One row, in which every column should be the number of clicks by people on the links of this owner. */
export function countsInEveryTable(ownerId: string) {
  const [links, owner] = [`IN (SELECT link_id FROM clicks WHERE owner_id = '${ownerId}')`, `= '${ownerId}'`];
  const sum = (table: string, where: string) => `(SELECT toInt64(sum(clicks)) FROM ${table} WHERE ${where})`;
  const bySubject = Object.entries({ links, owner }).flatMap(([name, test]) => [
    `${sum('click_counts', `subject_id ${test}`)} AS counts_of_${name}`,
    `${sum('click_totals', `subject_id ${test}`)} AS totals_of_${name}`,
    ...['place', 'client', 'source'].map(
      (facet) => `${sum('click_breakdowns', `subject_id ${test} AND facet = '${facet}'`)} AS ${facet}_of_${name}`,
    ),
  ]);
  return `SELECT count() AS raw, uniqExact(batch_id, batch_index) AS distinct_raw,
    ${sum('click_details', `owner_id ${owner}`)} AS details, ${bySubject.join(', ')}
    FROM clicks WHERE owner_id ${owner} AND NOT is_bot`;
}

export function allEqualTo(count: number, row: object) {
  return Object.fromEntries(Object.keys(row).map((column) => [column, count]));
}
