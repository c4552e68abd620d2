// Sends visits at a fixed pace until it gets a message, and then answers with what it saw. A visit's time runs from when
// it was due, so a stall counts against every visit that falls into it. It has a process of its own, to keep its pace.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { createHistogram } from 'node:perf_hooks';
import { newVisitor } from './workload.js';

const CONNECTIONS = 128;
const LONGEST = 3_600_000;

const [port, rate, folder, visitorKind] = process.argv.slice(2);
const lines = (name: string) => readFileSync(`${folder}/${name}`, 'utf8').split('\n');
const [paths, visitors] = [lines('paths'), lines('visitors').map((line) => line.replaceAll('\t', '\r\n'))];
const visitor = (number: number) => (visitorKind === 'new' ? newVisitor(number) : visitors[number % visitors.length]);
const microseconds = createHistogram();

const idle = await Promise.all(
  Array.from({ length: CONNECTIONS }, async () => {
    const line = { socket: connect(Number(port), '127.0.0.1').setNoDelay(), due: 0 };
    line.socket.on('data', (answer) => {
      if (answer.toString('latin1', 9, 12) !== '302') throw new Error(`A visit was answered ${answer}`);
      microseconds.record(Math.ceil((performance.now() - line.due) * 1000));
      idle.push(line);
      sendDue();
    });
    await once(line.socket, 'connect');
    return line;
  }),
);

const start = performance.now();
let [sent, end] = [0, start + LONGEST];

function sendDue() {
  const until = Math.min(performance.now(), end);
  for (let due; idle.length > 0 && (due = start + (sent * 1000) / Number(rate)) < until; sent++) {
    const line = idle.shift()!;
    line.due = due;
    line.socket.write(`GET /${paths[sent % paths.length]} HTTP/1.1\r\nHost: short.example\r\n${visitor(sent)}\r\n\r\n`);
  }
}

const timer = setInterval(() => {
  sendDue();
  if (performance.now() < end || idle.length < CONNECTIONS) return;
  clearInterval(timer);
  const [p95, p99] = [95, 99].map((rank) => microseconds.percentile(rank) / 1000);
  process.send!({ requests: sent, p95, p99, longest: microseconds.max / 1000 }, () => process.exit());
}, 1);
process.on('message', () => (end = performance.now())).on('disconnect', () => process.exit());
process.send!('started');
