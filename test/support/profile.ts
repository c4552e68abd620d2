import { randomBytes } from 'node:crypto';
import { Client } from 'cassandra-driver';
import { Kafka, logLevel } from 'kafkajs';
import { LOCAL_SETTINGS } from '../servers/local-cluster.js';
import type { Env } from './kurz-process.js';

export const IS_CLUSTER = (globalThis as { PROFILE?: string }).PROFILE === 'cluster';

/** The local cluster, under names that nothing else uses. `TEST_KURZ_…` variables point the tests at other servers. */
export function clusterSettings(): Env {
  const name = `test_${randomBytes(6).toString('hex')}`;
  const overrides = Object.entries(process.env).filter(([variable]) => variable.startsWith('TEST_KURZ_'));
  const servers = {
    ...LOCAL_SETTINGS,
    ...Object.fromEntries(overrides.map(([variable, value]) => [variable.slice(5), value])),
  };
  const names = { KURZ_CASSANDRA_KEYSPACE: name, KURZ_CLICKHOUSE_DATABASE: name, KURZ_KAFKA_TOPIC: name };
  return { ...servers, ...names, KURZ_S3_URL: `${servers.KURZ_S3_URL}/${name}` };
}

export async function cql(env: Env, query: string, ...values: unknown[]) {
  const client = new Client({
    contactPoints: env.KURZ_CASSANDRA_HOSTS!.split(','),
    localDataCenter: env.KURZ_REGION,
    isMetadataSyncEnabled: false,
    // Dropping a keyspace waits for its flushes and compactions.
    socketOptions: { readTimeout: 120_000 },
  });
  try {
    return (
      await client.execute(query.replaceAll('$keyspace', env.KURZ_CASSANDRA_KEYSPACE!), values, {
        prepare: values.length > 0,
      })
    ).rows;
  } finally {
    await client.shutdown();
  }
}

export async function clickhouseRows(env: Env, sql: string, database = env.KURZ_CLICKHOUSE_DATABASE) {
  const address = `${env.KURZ_CLICKHOUSE_URL}/?database=${database}&output_format_json_quote_64bit_integers=0`;
  const response = await fetch(address, {
    method: 'POST',
    body: sql.startsWith('SELECT') ? `${sql} FORMAT JSON` : sql,
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text === '' ? [] : JSON.parse(text).data;
}

export function kafkaOf(env: Env) {
  return new Kafka({ brokers: env.KURZ_KAFKA_BROKERS!.split(','), logLevel: logLevel.NOTHING });
}

/** Keeps the local servers small, and so quick to restart. */
export async function dropStores(env: Env) {
  await Promise.all([
    cql(env, 'DROP KEYSPACE IF EXISTS $keyspace'),
    clickhouseRows(env, `DROP DATABASE IF EXISTS ${env.KURZ_CLICKHOUSE_DATABASE} SYNC`, 'default'),
  ]);
}

/** By Cassandra's own count. */
export async function linkReadsInCassandra(env: Env) {
  const query = `SELECT count FROM system_views.local_read_latency WHERE keyspace_name = '$keyspace' AND table_name = 'links'`;
  return Number((await cql(env, query))[0].count);
}
