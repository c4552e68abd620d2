import { Injectable } from '@nestjs/common';
import { Sqlite } from '../../../common/storage/sqlite/sqlite.js';
import { WriteLog, type LinkWrite, type WriteBatch, type WriteReader } from './write-log.js';

const READ = `SELECT '[' || number || ',' || document || ']' FROM link_writes
  WHERE number > (SELECT number FROM link_write_readers WHERE name = ?) ORDER BY number LIMIT ?`;
const ADVANCE = 'UPDATE link_write_readers SET number = ? WHERE name = ?';
const TRIM = 'DELETE FROM link_writes WHERE number <= (SELECT min(number) FROM link_write_readers)';

/** An entry is committed together with its write, so none is ever unsettled. */
@Injectable()
export class SqliteWriteLog extends WriteLog {
  constructor(private readonly sqlite: Sqlite) {
    super();
  }

  async read(reader: WriteReader, count: number): Promise<WriteBatch | undefined> {
    const rows = await this.sqlite.documents<[number: number, write: LinkWrite]>(READ, reader, count);
    const [last] = rows.at(-1) ?? [];
    if (last === undefined) return undefined;
    const finish = async (): Promise<void> => {
      await this.sqlite.writeTogether([[ADVANCE, last, reader], [TRIM]]);
    };
    return { writes: rows.map(([, write]) => write), finish };
  }
}
