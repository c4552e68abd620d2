import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, closeSync, copyFileSync, openSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { Agent, request, type RequestOptions } from 'node:https';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { createSecurity } from '../servers/security.js';
import { AGENTS } from './agents.js';
import { makeFolder, removeFolder } from './folder.js';
import { freePorts, send } from './http.js';
import { eventually } from './wait.js';

/** Where every request comes from. The edge itself, as Kurz sees it, is 127.0.0.1. */
export const VISITOR = '127.0.0.77';

type Options = RequestOptions & { body?: string | Buffer };

/** nginx with docker/edge/nginx.conf as it ships. In the files that it includes, only addresses are changed. */
export class Edge {
  readonly folder = makeFolder();
  httpPort = 0;
  httpsPort = 0;
  ca = '';
  private agent?: Agent;
  private child?: ChildProcess;
  private exited?: Promise<unknown>;

  /** `ports` gives the one on loopback for each address in the file of upstreams. */
  async start(upstreams: string, ports: Record<string, number>) {
    [this.httpPort, this.httpsPort] = await freePorts(2);
    // Started by root, the workers are another user.
    chmodSync(this.folder, 0o755);
    copyFileSync('docker/edge/nginx.conf', this.path('nginx.conf'));
    this.adapt('docker/edge/http.conf', 'http.conf', { 8080: this.httpPort });
    this.adapt('docker/edge/https.conf', 'https.conf', { 8443: this.httpsPort });
    this.adapt(upstreams, 'upstreams.conf', ports);
    const { cert, key } = createSecurity(this.path('tls'));
    this.ca = readFileSync(cert, 'utf8');
    renameSync(cert, this.path('tls/tls.crt'));
    renameSync(key, this.path('tls/tls.key'));
    this.agent = new Agent({ keepAlive: true, ca: this.ca, localAddress: VISITOR, servername: 'localhost' });

    const output = openSync(this.path('output'), 'a');
    const args = ['-p', this.folder, '-e', 'stderr', '-c', this.path('nginx.conf'), '-g', 'daemon off;'];
    this.child = spawn('nginx', args, { stdio: ['ignore', output, output] });
    closeSync(output);
    await once(this.child, 'spawn');
    this.exited = once(this.child, 'exit');
    await eventually(() => this.child!.exitCode ?? send(this.httpPort, '/'));
    if (this.child.exitCode !== null) throw new Error(`nginx did not start: ${this.output}`);
    return this;
  }

  /** Both logs. */
  get output() {
    return readFileSync(this.path('output'), 'utf8');
  }

  get accessLog() {
    return this.output.split('\n').flatMap((line) => (/^\{.*\}$/.test(line) ? [JSON.parse(line)] : []));
  }

  /** As a person in a browser. The body is left for the caller to write. */
  begin(path: string, { headers, ...options }: RequestOptions = {}) {
    const outgoing = request({
      host: '127.0.0.1',
      port: this.httpsPort,
      agent: this.agent,
      path,
      headers: { host: 'short.example', 'user-agent': AGENTS.windowsChrome, ...headers },
      ...options,
    });
    const response = new Promise<IncomingMessage>((resolve, reject) =>
      outgoing.on('response', resolve).on('error', reject),
    );
    return { outgoing, response };
  }

  open(path: string, { body, ...options }: Options = {}) {
    const { outgoing, response } = this.begin(path, options);
    outgoing.end(body);
    return response;
  }

  async send(path: string, options: Options = {}) {
    const response = await this.open(path, options);
    return { status: response.statusCode, headers: response.headers, text: await text(response) };
  }

  /** Its logs are whole after this. */
  async stop() {
    this.agent?.destroy();
    this.child?.kill('SIGTERM');
    await this.exited;
  }

  async dispose() {
    await this.stop();
    removeFolder(this.folder);
  }

  private path(name: string) {
    return join(this.folder, name);
  }

  private adapt(source: string, name: string, ports: Record<string, number>) {
    const local = readFileSync(source, 'utf8').replace(/(?<=^\s*(?:listen|server) )[^\s;]+/gm, (address) => {
      if (!ports[address]) throw new Error(`${source} names ${address}, for which the test has no port`);
      return `127.0.0.1:${ports[address]}`;
    });
    writeFileSync(this.path(name), local);
  }
}
