import { executionAsyncResource } from 'node:async_hooks';
import { setFlagsFromString } from 'node:v8';

const keptAlive: object[] = [];

export function tuneV8(): void {
  // On a large machine V8 lets the heap grow to four times what is live before it collects.
  setFlagsFromString('--heap-growing-percent=35');
  // Little survives a scavenge here, so waking helper threads for one costs more than they save.
  setFlagsFromString('--no-parallel-scavenge');
  // After one burst in which a kind of object outlives a scavenge, V8 would allocate all later ones as old. Each then
  // keeps its whole request alive until a full collection, which halves the rate of redirects.
  setFlagsFromString('--no-allocation-site-pretenuring');

  // A full collection while no tick is queued discards the hidden class of Node's tick records. `process.nextTick`,
  // which runs several times a request, then stays on V8's slow path for good. One live record prevents that.
  process.nextTick(() => keptAlive.push(executionAsyncResource()));
}

/**
 * Empties a large buffer, and every other view of its memory. One that has grown old is freed only by a full collection,
 * and a few of them bring one on. This hands the memory to a young object, which the next scavenge frees.
 */
export function releaseMemory({ buffer }: Buffer): void {
  structuredClone(buffer, { transfer: [buffer as ArrayBuffer] });
}
