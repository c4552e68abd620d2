import type { Schema } from '../../../common/storage/migrations.js';

/*
 * Without a window, a plain MergeTree deduplicates nothing. Parts are synced because the spool is emptied as soon as an
 * insert returns, and because the in-process engine deletes merged parts at once. Small blocks bound the memory of
 * a merge, which holds one of each part that it reads.
 */
const settings = (
  granule: number,
): string => `SETTINGS non_replicated_deduplication_window = 10000, replicated_deduplication_window = 10000,
  replicated_deduplication_window_seconds = 604800, auto_statistics_types = '',
  fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1,
  merge_selector_base = 8, max_parts_to_merge_at_once = 12,
  merge_max_block_size = 2048, max_compress_block_size = 65536, index_granularity = ${granule}`;
const SETTINGS = settings(2048);

// Written out, not taken from the list of dimensions: a released migration must not change when that list does.
const DIMENSIONS = ['country', 'city', 'device', 'browser', 'os', 'referrer', 'variant'];
const DIMENSION_COLUMNS = DIMENSIONS.map((name) => `${name} String`).join(', ');

/** Dimensions with few combinations share a row, joined by tabs: three rows a click cost far less than seven. */
const FACETS = `[concat(country, '\\t', city), concat(device, '\\t', browser, '\\t', os, '\\t', variant), referrer]`;

const TOTAL_COLUMNS = `clicks SimpleAggregateFunction(sum, UInt64), bot_clicks SimpleAggregateFunction(sum, UInt64),
  last_click_at SimpleAggregateFunction(max, DateTime64(3, 'UTC'))`;
const COUNT_COLUMNS = `${TOTAL_COLUMNS}, visitors AggregateFunction(uniqCombined64If(12), UInt64, UInt8)`;
const BUCKET = 'toStartOfFifteenMinutes(time) AS bucket';

/**
 * A subject is a link or an owner. Each gets its own rows, so neither kind of report has to add up the other's. One view
 * writes both kinds, so that they always agree, which erasing a link's share from its owner's rows relies on.
 */
const SUBJECT_COLUMNS = 'owner_id UUID, subject_id UUID';
const BY_SUBJECT = 'clicks ARRAY JOIN [link_id, owner_id] AS subject_id';

export const CLICKS_SCHEMA: Schema = {
  name: 'clicks',
  steps: [
    [
      `CREATE TABLE IF NOT EXISTS clicks (
        batch_id UUID, batch_index UInt16, time DateTime64(3, 'UTC'), link_id UUID, owner_id UUID,
        visitor UInt64, is_bot Bool, ${DIMENSION_COLUMNS}, region String
      ) ENGINE = MergeTree PARTITION BY toDate(time) ORDER BY (toStartOfTenMinutes(time), link_id) ${SETTINGS}`,

      `CREATE TABLE IF NOT EXISTS click_details (
        owner_id UUID, link_id UUID, bucket DateTime('UTC'), ${DIMENSION_COLUMNS}, ${COUNT_COLUMNS}
      ) ENGINE = AggregatingMergeTree PARTITION BY toStartOfMonth(bucket)
      PRIMARY KEY (owner_id, link_id, bucket) ORDER BY (owner_id, link_id, bucket, ${DIMENSIONS.join(', ')}) ${SETTINGS}`,

      `CREATE TABLE IF NOT EXISTS click_counts (${SUBJECT_COLUMNS}, bucket DateTime('UTC'), ${COUNT_COLUMNS})
      ENGINE = AggregatingMergeTree PARTITION BY toStartOfMonth(bucket) ORDER BY (owner_id, subject_id, bucket) ${SETTINGS}`,

      `CREATE TABLE IF NOT EXISTS click_breakdowns (
        ${SUBJECT_COLUMNS}, facet Enum8('place' = 1, 'client' = 2, 'source' = 3), bucket DateTime('UTC'), joined String,
        clicks SimpleAggregateFunction(sum, UInt64)
      ) ENGINE = AggregatingMergeTree PARTITION BY toStartOfMonth(bucket)
      PRIMARY KEY (owner_id, subject_id, facet, bucket) ORDER BY (owner_id, subject_id, facet, bucket, joined) ${SETTINGS}`,

      `CREATE TABLE IF NOT EXISTS click_totals (${SUBJECT_COLUMNS}, ${TOTAL_COLUMNS})
      ENGINE = AggregatingMergeTree ORDER BY (owner_id, subject_id) ${SETTINGS}`,

      `CREATE MATERIALIZED VIEW IF NOT EXISTS click_totals_by_subject TO click_totals AS
        SELECT owner_id, subject_id, clicks, bot_clicks, last_click_at FROM click_counts`,

      // Hardly two rows of one insert share every dimension, so grouping them is left to the merges.
      `CREATE MATERIALIZED VIEW IF NOT EXISTS click_details_by_link TO click_details AS
        SELECT owner_id, link_id, ${BUCKET}, ${DIMENSIONS.join(', ')},
          toUInt64(NOT is_bot) AS clicks, toUInt64(is_bot) AS bot_clicks,
          if(is_bot, toDateTime64(0, 3, 'UTC'), time) AS last_click_at,
          initializeAggregation('uniqCombined64IfState(12)', visitor, toUInt8(NOT is_bot)) AS visitors
        FROM clicks`,
      `CREATE MATERIALIZED VIEW IF NOT EXISTS click_counts_by_subject TO click_counts AS
        SELECT owner_id, subject_id, ${BUCKET}, countIf(NOT is_bot) AS clicks, countIf(is_bot) AS bot_clicks,
          maxIf(time, NOT is_bot) AS last_click_at, uniqCombined64IfState(12)(visitor, toUInt8(NOT is_bot)) AS visitors
        FROM ${BY_SUBJECT} GROUP BY owner_id, subject_id, bucket`,
      `CREATE MATERIALIZED VIEW IF NOT EXISTS click_breakdowns_by_subject TO click_breakdowns AS
        SELECT owner_id, subject_id, facet, ${BUCKET}, joined, count() AS clicks
        FROM ${BY_SUBJECT} ARRAY JOIN ${FACETS} AS joined, [1, 2, 3] AS facet
        WHERE NOT is_bot GROUP BY owner_id, subject_id, facet, bucket, joined`,

      `CREATE TABLE IF NOT EXISTS click_windows (
        window DateTime('UTC'), clicks SimpleAggregateFunction(sum, UInt64), archived SimpleAggregateFunction(max, UInt64),
        has_gaps SimpleAggregateFunction(max, UInt8)
      ) ENGINE = AggregatingMergeTree PARTITION BY toDate(window) ORDER BY window ${SETTINGS}`,
      `CREATE MATERIALIZED VIEW IF NOT EXISTS click_windows_by_time TO click_windows AS
        SELECT toStartOfTenMinutes(time) AS window, count() AS clicks FROM clicks GROUP BY window`,

      `CREATE TABLE IF NOT EXISTS click_watchers (owner_id UUID, watcher_id UUID, set_at UInt64, until Int64)
      ENGINE = ReplacingMergeTree(set_at) ORDER BY (owner_id, watcher_id) ${SETTINGS}`,
      `CREATE TABLE IF NOT EXISTS click_tail (
        arrival Int64, owner_id UUID, link_id UUID, batch_id UUID, batch_index UInt16, time DateTime64(3, 'UTC'),
        is_bot Bool, ${DIMENSION_COLUMNS}
      ) ENGINE = MergeTree PARTITION BY toDate(time) ORDER BY (arrival, owner_id) ${SETTINGS}`,
      // The days of one insert become visible one by one, so each gets a number of its own.
      `CREATE MATERIALIZED VIEW IF NOT EXISTS click_tail_by_arrival TO click_tail AS
        SELECT toUnixTimestamp64Micro(now64(6)) + toRelativeDayNum(time) % 8 AS arrival,
          owner_id, link_id, batch_id, batch_index, time, is_bot, ${DIMENSIONS.join(', ')}
        FROM clicks WHERE NOT is_bot AND owner_id IN (SELECT owner_id FROM click_watchers FINAL WHERE until > toInt64(now()))`,

      // A partition is about 25 days of creations, which bounds what the erasure of a link rewrites. A search reads
      // a block for each match, so they are small.
      `CREATE TABLE IF NOT EXISTS link_index (
        owner_id UUID, created_at Int64, id String, version UInt32, clicks_id UUID, domain LowCardinality(String), code String,
        former_owner_ids Array(UUID), tags Array(String), tag_keys Array(String), text String,
        standing LowCardinality(String), starts_at Int64, expires_at Int64,
        INDEX by_text text TYPE text(tokenizer = ngrams(3)),
        INDEX by_tag tag_keys TYPE text(tokenizer = array),
        INDEX by_clicks_id clicks_id TYPE bloom_filter(0.001) GRANULARITY 64,
        INDEX by_standing standing TYPE set(8) GRANULARITY 64,
        INDEX by_times (starts_at, expires_at) TYPE minmax GRANULARITY 64
      ) ENGINE = ReplacingMergeTree(version) PARTITION BY intDiv(created_at, 2147483648)
      ORDER BY (owner_id, created_at, id) ${settings(128)}, min_compress_block_size = 4096`,

      `CREATE TABLE IF NOT EXISTS erased_subjects (id UUID, marked_at Int64) ENGINE = MergeTree ORDER BY marked_at ${SETTINGS}`,

      `CREATE TABLE IF NOT EXISTS ingested_batches (batch_id String, token String, day Date DEFAULT today())
      ENGINE = MergeTree PARTITION BY day ORDER BY batch_id ${SETTINGS}`,
      `CREATE TABLE IF NOT EXISTS unreadable_messages (place String, base64 String, day Date DEFAULT today())
      ENGINE = ReplacingMergeTree PARTITION BY day ORDER BY place ${SETTINGS}`,
    ],
    [
      // Facets are numbered as in click_breakdowns. The one row of facet 0 has the day's visitors.
      `CREATE TABLE IF NOT EXISTS click_days (
        ${SUBJECT_COLUMNS}, facet UInt8, bucket DateTime('UTC'), joined String, clicks UInt64,
        visitors AggregateFunction(uniqCombined64If(12), UInt64, UInt8)
      ) ENGINE = MergeTree PARTITION BY toStartOfMonth(bucket) ORDER BY (owner_id, subject_id, facet, bucket) ${SETTINGS}`,
    ],
  ],
};
