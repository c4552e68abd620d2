import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Client } from '../../test/support/client.js';
import type { Deployment } from '../../test/support/deployment.js';
import { destination, writeRows } from '../workload.js';

/** An installation with links and clicks. Its first link is the busiest, and `items` is the size of inputs. */
export interface Site {
  kurz: Deployment;
  api: Client;
  codes: string[];
  items: number;
  receiverUrl: string;
}

let rowsWritten = 0;

export function newFile({ kurz }: Site, ending = '') {
  return join(kurz.api.folder, randomUUID() + ending);
}

/** With codes that no earlier file has. */
export function newImport(site: Site) {
  return writeRows(newFile(site), site.items, (rowsWritten += site.items));
}

export function newAddresses({ items }: Site) {
  return Array.from({ length: items }, (_, index) => destination(1e6 + index));
}
