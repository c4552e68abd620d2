/*
 * Only the server can open ClickHouse, so `kurz backup` asks it for a snapshot, through a register. The server stops
 * writing to ClickHouse, makes the snapshot of hard links, and answers. The command opens a reading of SQLite that holds
 * this answer, and so is of the same instant. It then lets the server go on, and does all the copying itself.
 */
export const REQUEST = 'backup-request';

export type Request = { stage: 'asked' | 'still' | 'over' } | { stage: 'failed'; cause: string };

/** A register with the time of the last backup that was completed. */
export const LAST_BACKUP = 'last-backup';

export const SNAPSHOT = 'snapshot';
/** Held by the command for as long as it needs the snapshot. */
export const BACKUP_LOCK = 'backup-lock';

/** All that a backup has beside the database, by folder. So the visitor key is never among it. */
export const KEPT = {
  clickhouse: /^(metadata|store)\//,
  archive: /\.parquet$/,
  spool: /\.clicks$/,
};
