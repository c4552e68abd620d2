import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { makeFolder, removeFolder } from './folder.js';

/** Enough of the MaxMind DB data format for short strings, small numbers and maps. */
function encode(value: unknown): Buffer {
  if (typeof value === 'number') return Buffer.from([0xa1, value]);
  if (typeof value === 'string') {
    const bytes = Buffer.from(value);
    return Buffer.from([...(bytes.length < 29 ? [0x40 | bytes.length] : [0x5d, bytes.length - 29]), ...bytes]);
  }
  const entries = Object.entries(value as object);
  return Buffer.concat([Buffer.from([0xe0 | entries.length]), ...entries.flat().map(encode)]);
}

/** An IPv4 file of one node, which has this record for 0.0.0.0/1 and none for the rest. */
export function writeGeoIpFile(record: object) {
  const folder = makeFolder();
  const path = join(folder, 'test.mmdb');
  const tree = Buffer.from([0, 0, 17, 0, 0, 1]);
  const metadata = { node_count: 1, record_size: 24, ip_version: 4, binary_format_major_version: 2, build_epoch: 1 };
  const marker = Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1');
  writeFileSync(path, Buffer.concat([tree, Buffer.alloc(16), encode(record), marker, encode(metadata)]));
  return { path, remove: () => removeFolder(folder) };
}
