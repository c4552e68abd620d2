import type { Server, Socket } from 'node:net';

/** Only the handle shows progress within one large write. Node's own timeout reads it too. */
type Connection = Socket & { _handle?: { writeQueueSize: number } | null };

/**
 * Closes each connection that has waited a whole period for its client to read, or to ask again. A timeout on the socket
 * would cost every redirect a timer, would also cut a client that is waiting for us, and is put off by any line break.
 */
export function closeStalledConnections(server: Server, period: number): void {
  const positions = new Map<Connection, string | undefined>();
  server.on('connection', (socket) => {
    positions.set(socket, undefined);
    socket.once('close', () => positions.delete(socket));
  });
  const sweep = setInterval(() => {
    for (const [socket, before] of positions) {
      const position = positionOf(socket);
      if (position !== undefined && position === before) socket.destroy();
      else positions.set(socket, position);
    }
  }, period).unref();
  server.once('close', () => clearInterval(sweep));
}

/** How far its answers have got, if it is the client's turn. Node gives a socket a timeout only between requests. */
function positionOf({ bytesWritten, writableLength, timeout, _handle }: Connection): string | undefined {
  return writableLength > 0 || timeout ? `${bytesWritten} ${_handle?.writeQueueSize ?? 0}` : undefined;
}
