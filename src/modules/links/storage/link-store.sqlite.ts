import { Injectable } from '@nestjs/common';
import type { Position } from '../../../common/page.js';
import { AFTER_ALL_KEYS } from '../../../common/storage/record-store.js';
import { Sqlite } from '../../../common/storage/sqlite/sqlite.js';
import type { Write } from '../../../common/storage/sqlite/writer.js';
import { destinationKeys } from '../destination-key.js';
import { likenessOf } from '../likeness.js';
import type { Link, LinkKey } from '../link.js';
import { LinkStore, type KeyPage } from './link-store.js';
import { describeWrite, type LinkWrite } from './write-log.js';

const INSERT = 'INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?, ?, ?, ?, ?)';
const UPDATE = `UPDATE links SET version = version + 1, listed_for = ?, destination_keys = ?, document = ?
  WHERE domain = ? AND code = ? AND version = ?`;
const NOTE = 'INSERT INTO link_writes (document) SELECT ? WHERE changes() > 0';
const LIST = `SELECT document FROM links WHERE listed_for = ? AND (created_at, id) < (?, ?)
  ORDER BY created_at DESC, id DESC LIMIT ?`;
const BY_DESTINATION = `SELECT json_array(domain, code, key) FROM links_by_destination
  WHERE (key, domain, code) > (?, ?, ?) AND key < ? ORDER BY key, domain, code LIMIT ?`;
const ALL = 'SELECT json_array(domain, code) FROM links WHERE (domain, code) > (?, ?) ORDER BY domain, code LIMIT ?';

type Row = [domain: string, code: string, key?: string];

@Injectable()
export class SqliteLinkStore extends LinkStore {
  constructor(private readonly sqlite: Sqlite) {
    super();
  }

  find({ domain, code }: LinkKey): Promise<Link | undefined> {
    return this.sqlite.document('SELECT document FROM links WHERE domain = ? AND code = ?', domain, code);
  }

  findLatest(key: LinkKey): Promise<Link | undefined> {
    return this.find(key);
  }

  insert(link: Link): Promise<boolean> {
    const { domain, code, version, createdAt, id } = link;
    return this.write(describeWrite(link), INSERT, domain, code, version, createdAt, id, ...changingColumns(link));
  }

  update(link: Link, before: Link): Promise<boolean> {
    return this.write(
      describeWrite(link, before),
      UPDATE,
      ...changingColumns(link),
      link.domain,
      link.code,
      link.version - 1,
    );
  }

  listByOwner(ownerId: string, after: Position, count: number): Promise<Link[]> {
    return this.sqlite.documents(LIST, ownerId, after.createdAt, after.id, count);
  }

  async listByDestination(prefix: string, cursor: string, count: number): Promise<KeyPage> {
    const [domain, code, key = prefix] = fromCursor(cursor);
    return toPage(
      await this.sqlite.documents(BY_DESTINATION, key, domain, code, prefix + AFTER_ALL_KEYS, count),
      count,
    );
  }

  async listAlike(link: Link, count: number): Promise<LinkKey[]> {
    return (await this.listByDestination(keysOf(link)[0] ?? '', '', count)).keys;
  }

  async listAll(cursor: string, count: number): Promise<KeyPage> {
    const [domain, code] = fromCursor(cursor);
    return toPage(await this.sqlite.documents(ALL, domain, code, count), count);
  }

  /** The index of owners is SQLite's own, and a marker has left it. */
  forgetOwner(): Promise<void> {
    return Promise.resolve();
  }

  private write(entry: LinkWrite, ...write: Write): Promise<boolean> {
    return this.sqlite.writeTogether([write, [NOTE, JSON.stringify(entry)]]);
  }
}

/** The likeness rides on the key of `longUrl`, which spares each creation another index. */
function keysOf(link: Link): string[] {
  return destinationKeys(link).map((key, index) => (index === 0 ? `${key}.${likenessOf(link)}` : key));
}

function changingColumns(link: Link): [listedFor: string | null, destinationKeys: string, document: string] {
  return [link.isDeleted ? null : link.ownerId, JSON.stringify(keysOf(link)), JSON.stringify(link)];
}

function fromCursor(cursor: string): Row {
  return cursor === '' ? ['', ''] : (JSON.parse(cursor) as Row);
}

function toPage(rows: Row[], count: number): KeyPage {
  const last = rows[count - 1];
  return { keys: rows.map(([domain, code]) => ({ domain, code })), next: last && JSON.stringify(last) };
}
