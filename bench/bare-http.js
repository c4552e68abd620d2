// The runtime's ceiling: node:http, a Map and an answer, with nothing counted. Takes a port and a file of pairs.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';

const destinations = new Map(JSON.parse(readFileSync(process.argv[3], 'utf8')));
createServer(({ url }, response) => {
  response.writeHead(302, ['Location', destinations.get(url), 'Content-Length', '0']).end();
}).listen(Number(process.argv[2]), '127.0.0.1');
