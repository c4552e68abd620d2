import { Agent } from 'node:https';
import { Readable } from 'node:stream';
import { ClickHouseLogLevel, createClient, type ClickHouseClient } from '@clickhouse/client';
import { MINUTE, SECOND } from '../../clock.js';
import type { ClickHouseSettings } from '../../config/cluster-settings.js';
import { ClickHouseDriver, type QuerySettings, type Use } from './clickhouse.js';

/** A ClickHouse server. */
export class HttpDriver extends ClickHouseDriver {
  override readonly isReplicated: boolean;
  private readonly client: ClickHouseClient;

  constructor(private readonly settings: ClickHouseSettings) {
    super();
    this.isReplicated = settings.isReplicated;
    this.client = this.connect(settings.database);
  }

  async open(): Promise<void> {
    const { database } = this.settings;
    const engine = this.isReplicated ? `ENGINE = Replicated('/kurz/${database}', '{shard}', '{replica}')` : '';
    const server = this.connect('system');
    try {
      // Asked first, so that a user who may not create databases can use one that was made for them.
      const exists = await server.query({
        query: `EXISTS DATABASE ${database}`,
        format: 'JSON',
        ...within(5 * SECOND),
      });
      if ((await exists.json<{ result: number }>()).data[0]?.result) return;
      await server.command({ query: `CREATE DATABASE IF NOT EXISTS ${database} ${engine}` });
    } finally {
      await server.close();
    }
  }

  async command(query: string): Promise<void> {
    await this.client.command({ query });
  }

  async select<Row>(query: string, use?: Use): Promise<Row[]> {
    const deadline = use === 'upkeep' ? {} : within(30 * SECOND);
    const result = await this.client.query({ query, format: 'JSON', ...deadline });
    return (await result.json<Row>()).data;
  }

  async insert(
    table: string,
    columns: readonly string[],
    rows: readonly Buffer[],
    settings: QuerySettings,
  ): Promise<void> {
    await this.client.insert({
      table,
      columns: columns as [string, ...string[]],
      values: Readable.from(rows, { objectMode: false }),
      format: 'TabSeparated',
      ...within(MINUTE),
      // The queue forgets these rows when the insert returns, so one replica is not enough to hold them.
      clickhouse_settings: { ...settings, ...(this.isReplicated && { insert_quorum: 'auto' }) },
    });
  }

  close(): Promise<void> {
    return this.client.close();
  }

  private connect(database: string): ClickHouseClient {
    const { url, credentials, tls } = this.settings;
    return createClient({
      url: url.origin,
      database,
      ...credentials,
      application: 'kurz',
      // Archiving a busy window takes minutes. Everything that someone waits for has a deadline of its own.
      request_timeout: 10 * MINUTE,
      http_agent: url.protocol === 'https:' ? new Agent({ ...tls, keepAlive: true }) : undefined,
      log: { level: ClickHouseLogLevel.OFF },
      // Without the wait, an error half-way through would arrive under status 200.
      clickhouse_settings: { output_format_json_quote_64bit_integers: 0, wait_end_of_query: 1 },
    });
  }
}

function within(milliseconds: number): { abort_signal: AbortSignal } {
  return { abort_signal: AbortSignal.timeout(milliseconds) };
}
