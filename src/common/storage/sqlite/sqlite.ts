import { once } from 'node:events';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import Database, { type Statement } from 'better-sqlite3';
import { Problem } from '../../problem.js';
import { serially } from '../../serially.js';
import { DATABASE, dataFolderError } from '../data-folder.js';
import { pendingMigrations, type Schema } from '../migrations.js';
import { isDiskFull } from '../system-error.js';
import type { CommitResult, Task, Value, Write } from './writer.js';

interface Group {
  writes: Write[];
  changes: Promise<number[]>;
}

/** So many writes in one turn come from bulk work, which has more to come. A commit costs as much as dozens of them. */
const BULK = 20;
const MAX_GATHERED = 4000;

/** The embedded database. Reads run here; writes that arrive together share one commit on the writer's thread. */
export class Sqlite {
  private readonly statements = new Map<string, Statement>();
  private readonly reader: Database.Database;
  private readonly writer: Worker;
  private gathering: Group | undefined;
  private isWriting = false;
  private isInSnapshot = false;
  private readonly inTurn = serially();

  constructor(folder: string, schemas: readonly Schema[]) {
    const file = join(folder, DATABASE);
    try {
      this.reader = new Database(file);
      this.reader.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL');
      for (const schema of schemas) this.migrate(schema);
      // Every commit empties this connection's page cache, so a large one would only take memory.
      this.reader.exec('PRAGMA query_only = ON; PRAGMA cache_size = -4096');
    } catch (error) {
      throw dataFolderError(folder, error);
    }
    this.writer = new Worker(createRequire(import.meta.url).resolve('#sqlite-writer'), {
      workerData: file,
      resourceLimits: { maxYoungGenerationSizeMb: 4 },
    });
  }

  /** The rows of a query that selects one JSON column. */
  documents<T>(sql: string, ...values: Value[]): Promise<T[]> {
    try {
      this.holdSnapshot();
      return Promise.resolve(
        this.prepared(sql)
          .all(values)
          .map((text) => JSON.parse(text as string) as T),
      );
    } catch (error) {
      return Promise.reject(toProblem(error));
    }
  }

  async document<T>(sql: string, ...values: Value[]): Promise<T | undefined> {
    return (await this.documents<T>(sql, ...values))[0];
  }

  /** Resolves once the write is on disk, with whether it changed a row. */
  write(...write: Write): Promise<boolean> {
    return this.writeTogether([write]);
  }

  /** In order and in one commit. Gives whether the first changed a row. */
  async writeTogether(writes: readonly Write[]): Promise<boolean> {
    const group = (this.gathering ??= this.gather());
    const index = group.writes.length;
    group.writes.push(...writes);
    return (await group.changes)[index] !== 0;
  }

  /** Deleted rows are overwritten in the database, but their earlier pages would stay in the write-ahead log. */
  async emptyLog(): Promise<void> {
    await this.inTurn(() => this.send('checkpoint'));
  }

  async close(): Promise<void> {
    await this.inTurn(() => {
      this.releaseSnapshot();
      this.reader.close();
    });
    this.writer.postMessage('close');
    await once(this.writer, 'exit');
  }

  private gather(): Group {
    const writes: Write[] = [];
    const changes = this.inTurn(async () => {
      await nextTurn();
      for (let earlier = 0; writes.length >= earlier + BULK && writes.length < MAX_GATHERED; await nextTurn())
        earlier = writes.length;
      this.gathering = undefined;
      return this.send(writes);
    });
    return { writes, changes };
  }

  private async send(task: Task): Promise<number[]> {
    this.releaseSnapshot();
    this.isWriting = true;
    this.writer.postMessage(task);
    const [result] = (await once(this.writer, 'message')) as [CommitResult];
    this.isWriting = false;
    if ('changes' in result) return result.changes;
    throw toProblem(result);
  }

  /**
   * The reads of one turn share a transaction, since taking its locks costs more than a read. Not while the writer is at
   * work: its commit must show at once, and its checkpoints could never catch up.
   */
  private holdSnapshot(): void {
    if (this.isInSnapshot || this.isWriting) return;
    this.prepared('BEGIN').run();
    this.isInSnapshot = true;
    setImmediate(() => this.releaseSnapshot());
  }

  private releaseSnapshot(): void {
    // An error may have ended it already.
    if (this.isInSnapshot && this.reader.inTransaction) this.prepared('COMMIT').run();
    this.isInSnapshot = false;
  }

  private prepared(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.reader.prepare(sql);
      this.statements.set(sql, statement.reader ? statement.pluck() : statement);
    }
    return statement;
  }

  private migrate(schema: Schema): void {
    this.reader.exec('CREATE TABLE IF NOT EXISTS schema_versions (name TEXT PRIMARY KEY, version INTEGER NOT NULL)');
    const stored = this.reader.prepare('SELECT version FROM schema_versions WHERE name = ?').pluck().get(schema.name);
    for (const { version, statements } of pendingMigrations('SQLite', schema, Number(stored ?? 0))) {
      this.reader.transaction(() => {
        for (const statement of statements) this.reader.exec(statement);
        this.reader.prepare('REPLACE INTO schema_versions VALUES (?, ?)').run(schema.name, version);
      })();
    }
  }
}

function toProblem(cause: unknown): Problem {
  return isDiskFull(cause)
    ? new Problem('storage-full', 'The disk is full, so this change was not saved. Links still redirect.', { cause })
    : new Problem('unavailable', 'The database cannot be reached. Try again shortly.', { cause });
}
