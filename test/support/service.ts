import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

interface Received {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

/** `hang` never answers, and `cut` breaks the connection after this much of a longer body. */
type Reply = { status?: number; type?: string; headers?: object; body?: unknown; cut?: boolean } | 'hang';

/** Stands in on loopback for someone else's service, for a whole file. `answer` can be swapped. */
export function useService(answer: (request: Received) => Reply) {
  const service = { url: '', answer, received: [] as Received[] };
  const server = createServer(async (incoming, response) => {
    const { method, url, headers } = incoming;
    const request = { method: method!, url: new URL(url!, service.url), headers, body: await text(incoming) };
    service.received.push(request);
    const reply = service.answer(request);
    if (reply === 'hang') return;
    const { status = 200, type = 'application/json', body = '', cut, headers: more } = reply;
    const bytes = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
    response.writeHead(status, { 'content-type': type, ...more });
    if (cut) response.write(bytes, () => response.destroy());
    else response.end(bytes);
  });
  beforeAll(async () => {
    await once(server.listen(0, '127.0.0.1'), 'listening');
    service.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  });
  afterAll(() => server.close().closeAllConnections());
  return service;
}
