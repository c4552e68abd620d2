import { fork } from 'node:child_process';
import { once } from 'node:events';

type Seen = Record<'requests' | 'p95' | 'p99' | 'longest', number>;

/** Sends the workload in `folder` at a fixed rate while a task runs. Times are in milliseconds. */
export async function paceDuring(
  {
    port,
    rate,
    folder,
    visitors = 'known',
  }: { port: number; rate: number; folder: string; visitors?: 'known' | 'new' },
  task: () => Promise<unknown>,
) {
  const pacer = fork('bench/pacer.ts', [String(port), String(rate), folder, visitors]);
  const died = once(pacer, 'close').then(() => Promise.reject(new Error('The pacer has ended')));
  const hear = async () => (await Promise.race([once(pacer, 'message'), died]))[0];
  try {
    await hear();
    const started = performance.now();
    await Promise.race([task(), died]);
    const seconds = (performance.now() - started) / 1000;
    pacer.send('stop');
    return { ...((await hear()) as Seen), seconds };
  } finally {
    pacer.kill();
  }
}
