import type { IncomingMessage } from 'node:http';

const watches = new WeakMap<IncomingMessage, { timer: NodeJS.Timeout; isSuspended: boolean }>();

/** Node's own deadline is one for the whole server, which a large file could not meet. */
export function expectBodyWithin(deadline: number, request: IncomingMessage, onLate: () => void): void {
  if (request.complete || request.destroyed) return;
  const timer = setTimeout(() => request.complete || watch.isSuspended || onLate(), deadline).unref();
  const watch = { timer, isSuspended: false };
  watches.set(request, watch);
  request.once('close', () => clearTimeout(timer));
}

/** Lifts the deadline, and gives the way to start it anew. */
export function suspendBodyDeadline(request: IncomingMessage): () => void {
  const watch = watches.get(request);
  if (!watch) return () => undefined;
  watch.isSuspended = true;
  return () => {
    watch.isSuspended = false;
    watch.timer.refresh();
  };
}
