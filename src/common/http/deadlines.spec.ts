import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePorts } from '../../../test/support/http.js';
import { Listener } from './listeners.js';
import { readUpload } from './upload.js';

/** Long enough that a busy machine does not make a client that keeps going look stalled. */
const DEADLINE = 1000;
const LATE = /^HTTP\/1.1 408 .*urn:kurz:problem:request-timeout/s;
const MIB = Buffer.alloc(2 ** 20);
const get = (path = '/') => `GET ${path} HTTP/1.1\r\nHost: short.example\r\n\r\n`;
const post = (bytes) =>
  `POST / HTTP/1.1\r\nHost: short.example\r\nConnection: close\r\nContent-Length: ${bytes}\r\n\r\n`;

/** Runs a client against a listener of its own, and resolves once that has closed the connection. */
async function exchange(handler, client) {
  const listener = new Listener({ headers: DEADLINE, body: DEADLINE, idle: DEADLINE / 2, stalled: DEADLINE });
  const [port] = await freePorts(1);
  await listener.bind('127.0.0.1', port, 'KURZ');
  listener.serve(handler);
  const socket = connect(port, '127.0.0.1').on('error', () => undefined);
  try {
    return await client(socket);
  } finally {
    socket.destroy();
    await listener.drain();
  }
}

/** Sends the start, and then a byte at a time. Gives all that came back before the connection was closed. */
const dripping =
  (start, drip = '', drips = Infinity) =>
  async (socket) => {
    let answer = '';
    socket.on('data', (chunk) => (answer += chunk)).write(start);
    const timer = setInterval(() => drips-- > 0 && socket.write(drip), DEADLINE / 10);
    await new Promise((resolve) => socket.once('close', resolve));
    clearInterval(timer);
    return answer;
  };

const readsBody = (request, response) => request.resume().on('end', () => response.end());
const readsFile = (pause) => async (request, response) => {
  let bytes = 0;
  try {
    for await (const chunk of readUpload(request, Infinity)) {
      if (bytes === 0) await sleep(pause);
      bytes += chunk.length;
    }
    response.end(`${bytes} bytes`);
  } catch {
    response.destroy();
  }
};

test.concurrent.each([
  ['nothing', readsBody, dripping(''), LATE],
  ['headers without end', readsBody, dripping('GET / HTTP/1.1\r\nX-Slow: ', 'a'), LATE],
  ['a body too slowly', readsBody, dripping(post(1e6), 'a'), LATE],
  [
    'a refused body too slowly',
    (_, response) => response.end(),
    dripping(post(1e6).replace('close', 'keep-alive'), 'a'),
    /^HTTP\/1.1 200/,
  ],
  ['half a file', readsFile(0), dripping(post(1e6), 'a', 2), LATE],
  ['nothing after a request', readsBody, dripping(get()), /^HTTP\/1.1 200 [^{]*$/],
  ['only line breaks after a request', readsBody, dripping(get(), '\r\n'), /^HTTP\/1.1 200/],
])('a connection that sends %s is closed', async (_, handler, client, answer) => {
  expect(await exchange(handler, client)).toMatch(answer);
});

test.concurrent.each([
  ['keeps coming', readsFile(0), dripping(post(20), 'a', 20), '20 bytes'],
  [
    'waits for us',
    readsFile(2 * DEADLINE),
    (socket) => (socket.write(post(2 ** 20)), socket.write(MIB), text(socket)),
    `${2 ** 20} bytes`,
  ],
])('a file that %s may take longer', async (_, handler, client, answer) => {
  expect(await exchange(handler, client)).toContain(answer);
});

function* endless() {
  for (;;) yield MIB;
}

test.concurrent.each([
  ['a download', 1, (response) => pipeline(Readable.from(endless()), response).catch(() => undefined)],
  ['many answers', 200, (response) => response.end(MIB)],
])('a connection that never reads %s is closed', async (_, requests, answer) => {
  let onClose;
  const closed = new Promise((resolve) => (onClose = resolve));
  const handler = ({ socket }, response) => {
    if (!socket.listeners('close').includes(onClose)) socket.once('close', onClose);
    answer(response);
  };
  expect(await exchange(handler, (socket) => (socket.write(get().repeat(requests)), closed))).toBe(false);
});

test.concurrent('an answer may be slow to start, and slow to be read', async () => {
  const size = 64 * 2 ** 20;
  const [late, large] = await Promise.all([
    exchange(
      (_, response) => sleep(2.5 * DEADLINE).then(() => response.end('late')),
      (socket) => (socket.write(post(0)), text(socket)),
    ),
    exchange(
      (_, response) => response.end(Buffer.alloc(size)),
      async (socket) => {
        socket.write(post(0));
        let bytes = 0;
        for await (const { length } of socket) if ((bytes += length) % 2 ** 21 < length) await sleep(DEADLINE / 10);
        return bytes;
      },
    ),
  ]);
  expect(late).toMatch(/late$/);
  expect(large).toBeGreaterThan(size);
});
