import { Agent, request, type IncomingHttpHeaders } from 'node:http';
import { createServer } from 'node:net';

interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  text: string;
  /** Undefined unless the answer is JSON. */
  body: ReturnType<typeof JSON.parse>;
}

export interface Options {
  method?: string;
  headers?: Record<string, string | undefined>;
  /** Sent as JSON, unless it is already text or bytes. */
  body?: unknown;
}

const agent = new Agent({ keepAlive: true });

/** Unlike `fetch`, this sends the path and headers exactly as given, and follows no redirect. */
export function send(
  port: number,
  path: string,
  { method = 'GET', headers = {}, body }: Options = {},
): Promise<Answer> {
  const payload =
    body === undefined || Buffer.isBuffer(body)
      ? body
      : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
  const all = { ...(payload && { 'content-type': 'application/json', 'content-length': payload.length }), ...headers };
  const defined = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
  return new Promise((resolve, reject) => {
    const outgoing = request({ host: '127.0.0.1', port, path, method, headers: defined, agent }, (response) => {
      const chunks: Buffer[] = [];
      response.on('data', (chunk) => chunks.push(chunk)).on('error', reject);
      // A stream of events has no end.
      if (response.headers['content-type'] === 'text/event-stream') setImmediate(() => response.destroy());
      response.on('close', () => {
        const bytes = Buffer.concat(chunks);
        const text = bytes.toString();
        const isJson = text !== '' && /[/+]json/.test(response.headers['content-type'] ?? '');
        resolve({
          status: response.statusCode!,
          headers: response.headers,
          bytes,
          text,
          body: isJson ? JSON.parse(text) : undefined,
        });
      });
    });
    outgoing.on('error', reject).end(payload);
  });
}

/**
 * Each Jest worker has a range of its own, below those from which the system hands out ports meanwhile.
 * `TEST_FIRST_PORT` keeps two checkouts apart.
 */
const PORTS = 500;
const FIRST_PORT = Number(process.env.TEST_FIRST_PORT ?? 23_000) + PORTS * Number(process.env.JEST_WORKER_ID ?? 0);
let turn = Math.floor(Math.random() * PORTS);

export async function freePorts(count: number): Promise<number[]> {
  const ports: number[] = [];
  while (ports.length < count) {
    const [port, server] = [FIRST_PORT + (turn++ % PORTS), createServer()];
    const isFree = await new Promise((resolve) =>
      server.on('error', () => resolve(false)).listen(port, '127.0.0.1', () => server.close(() => resolve(true))),
    );
    if (isFree) ports.push(port);
  }
  return ports;
}
