import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { paceDuring } from './pace.js';
import { command, createLinks, PROGRAM, startPinned } from './product.js';
import { median, peakMemory, show } from './scorecard.js';
import { takeTurns } from './turns.js';
import { writeRows, writeWorkload } from './workload.js';

const VISITS_A_SECOND = 200;

/** Import and export through the command, each size on a fresh server, and how long the command takes to start. */
export async function benchTransfer() {
  const start = (args: string[]) => {
    const started = performance.now();
    execFileSync(process.execPath, args);
    return performance.now() - started;
  };
  const ratios = Array.from({ length: 21 }, () => start([PROGRAM, '--help']) / start(['-e', '']));
  show('kurz --help, as a multiple of a bare Node start', median(ratios), { atMost: 3 });

  const singles = await singleCreations();
  show('Single creations a second', singles);
  const [small, large] = [await transfer(100_000), await transfer(1_000_000)];
  show('Import of a million rows, as a multiple of single creations', large.rate / singles, { atLeast: 10 });
  show('Its peak memory, as a multiple of that for 100,000', large.memory / small.memory, { atMost: 1.25 });
}

async function singleCreations() {
  const server = await startPinned();
  try {
    return (await takeTurns(3, { creations: () => createLinks(server, 5) })).rate('creations');
  } finally {
    await server.kurz.dispose();
  }
}

async function transfer(rows: number) {
  const { kurz, api } = await startPinned();
  const [file, exported] = [writeRows(join(kurz.folder, 'in.csv'), rows), join(kurz.folder, 'out.csv')];
  try {
    const folder = writeWorkload(kurz.folder, [(await api.createLink()).short_code]);
    const timed = async (name: string, ...args: string[]) => {
      const { seconds, p95 } = await paceDuring({ port: kurz.port, rate: VISITS_A_SECOND, folder }, () =>
        command(kurz, args),
      );
      show(`${name} of ${rows.toLocaleString('en')} rows, a second`, rows / seconds);
      show('  p95 of redirects meanwhile, ms', p95, { atMost: 80 });
      return rows / seconds;
    };
    const rate = await timed('Import', 'import', file);
    await timed('Export', 'export', '-o', exported);
    const lines = readFileSync(exported).reduce((count, byte) => count + Number(byte === 10), 0);
    if (lines !== rows + 2) throw new Error(`The export has ${lines} lines`);
    const memory = peakMemory(kurz.pid);
    show('  peak resident memory, MB', memory);
    return { rate, memory };
  } finally {
    await kurz.dispose();
  }
}
