import { Injectable } from '@nestjs/common';
import { SECOND } from '../../../common/clock.js';
import { Lifecycle } from '../../../common/lifecycle.js';
import { Metrics } from '../../../common/metrics/metrics.js';
import { releaseMemory } from '../../../common/v8-tuning.js';
import { ClickQueue } from '../storage/click-queue.js';
import { Spool } from '../storage/spool.js';

const POLL_PAUSE = 100;
const FINAL_ROUND_DEADLINE = 10 * SECOND;

/** Empties the spool into the queue. A segment is removed only after it has been taken, so a crash repeats it. */
@Injectable()
export class SpoolForwarder {
  private lastRound = -Infinity;
  private isFailing = false;
  private caughtUpAt = performance.now();

  constructor(
    private readonly spool: Spool,
    private readonly queue: ClickQueue,
    metrics: Metrics,
  ) {
    metrics.gauge({ name: 'kurz_spool_bytes', help: 'Clicks that wait on disk.' }, () => spool.size());
    metrics.gauge(
      { name: 'kurz_spool_capacity_bytes', help: 'Beyond this, clicks are dropped.' },
      () => spool.capacity,
    );
    metrics.gauge(
      { name: 'kurz_spool_lag_seconds', help: 'Since the spool last had nothing to forward.' },
      () => (performance.now() - this.caughtUpAt) / SECOND,
    );
  }

  start(lifecycle: Lifecycle): void {
    // What the final round leaves is safe in the spool, and goes on at the next start.
    lifecycle.onStop(async () => {
      await this.spool.seal();
      await this.forward(AbortSignal.timeout(FINAL_ROUND_DEADLINE));
    });
    lifecycle.repeat('Forwarding clicks from the spool', POLL_PAUSE, (stopping) => this.poll(stopping));
  }

  private async poll(stopping: AbortSignal): Promise<void> {
    const isDue = performance.now() - this.lastRound >= this.queue.round;
    if (this.spool.sealed().length === 0) this.caughtUpAt = performance.now();
    // Nothing is sealed behind a backlog, or a long outage would leave thousands of small segments.
    if (isDue && this.spool.sealed().length === 0) await this.spool.seal();
    if (this.spool.sealed().length === 0 || (this.isFailing && !isDue)) return;
    this.lastRound = performance.now();
    this.isFailing = true;
    await this.forward(stopping);
    this.isFailing = false;
  }

  private async forward(deadline: AbortSignal): Promise<void> {
    for (const segment of this.spool.sealed()) {
      if (deadline.aborted) return;
      const batches = await this.spool.read(segment);
      if (batches[0]) {
        await this.queue.send(segment, batches);
        releaseMemory(batches[0].rows);
      }
      await this.spool.remove(segment);
    }
  }
}
