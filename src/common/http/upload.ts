import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { applyDecorators } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import { Problem } from '../problem.js';
import { suspendBodyDeadline } from './body-deadline.js';
import { configureRoute } from './route-config.js';

/** Marks a route whose body is a file of any type, which it reads itself with `readUpload`. */
export function TakesFile(description: string, example: string): MethodDecorator {
  return applyDecorators(
    configureRoute({ takesFile: true }),
    ApiConsumes('application/octet-stream'),
    ApiBody({ description, schema: { type: 'string', format: 'binary', example } }),
  );
}

/** Leaves the connection open if the reader gives up, so that the sender can be told why. */
export async function* readUpload(request: IncomingMessage, maxBytes: number): AsyncGenerator<Buffer> {
  const refuseBeyond = (bytes: number): void => {
    if (bytes > maxBytes) throw new Problem('too-large', `The file may have at most ${maxBytes} bytes.`);
  };
  refuseBeyond(Number(request.headers['content-length'] ?? 0));
  let bytes = 0;
  try {
    for await (const chunk of (request as Readable).iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
      refuseBeyond((bytes += chunk.length));
      // The sender may take any time while it keeps sending. The time that the reader takes is not held against it.
      const restartDeadline = suspendBodyDeadline(request);
      try {
        yield chunk;
      } finally {
        restartDeadline();
      }
    }
  } catch (error) {
    throw request.destroyed && !request.complete
      ? new Problem('request-timeout', 'The file did not arrive whole.')
      : error;
  } finally {
    request.resume();
  }
}
