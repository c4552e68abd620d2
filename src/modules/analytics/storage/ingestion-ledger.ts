import { Injectable } from '@nestjs/common';
import { ClickHouse, literal } from '../../../common/storage/clickhouse/clickhouse.js';
import type { QueuedMessage } from './click-queue.js';

const AT_ONCE = { async_insert: 0 };

/** What the workers have taken from the queues, and what they could not read. Writing a row twice does no harm. */
@Injectable()
export class IngestionLedger {
  constructor(private readonly clickhouse: ClickHouse) {}

  async findTaken(batchIds: readonly string[]): Promise<string[]> {
    await this.clickhouse.catchUp('ingested_batches');
    const taken: string[] = [];
    for (let start = 0; start < batchIds.length; start += 4000) {
      const rows = await this.clickhouse.select<{ batch_id: string }>(
        `SELECT batch_id FROM ingested_batches
        WHERE batch_id IN (${batchIds
          .slice(start, start + 4000)
          .map(literal)
          .join()})`,
      );
      taken.push(...rows.map(({ batch_id }) => batch_id));
    }
    return taken;
  }

  record(token: string, batchIds: readonly string[]): Promise<void> {
    const rows = Buffer.from(batchIds.map((id) => `${id}\t${token}\n`).join(''));
    return this.clickhouse.insert('ingested_batches', ['batch_id', 'token'], [rows], AT_ONCE);
  }

  /** Gives how many messages are set aside in all. */
  async setAside(messages: readonly QueuedMessage[]): Promise<number> {
    const rows = Buffer.from(messages.map(({ place, bytes }) => `${place}\t${bytes.toString('base64')}\n`).join(''));
    await this.clickhouse.insert('unreadable_messages', ['place', 'base64'], [rows], AT_ONCE);
    const [all] = await this.clickhouse.select<{ total: number }>(
      'SELECT uniqExact(place) AS total FROM unreadable_messages',
    );
    return all?.total ?? 0;
  }
}
