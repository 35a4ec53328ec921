// Takes an upload, searches it, and lets a page seek to what it found. It needs ffmpeg, and is for one machine's use.
//   node examples/search-server/server.mjs [--port 8080] [--clip NAME] [--calibration JSON] [--megabytes 200]
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { isVtgError } from '@vtg/metrics';
import { createFinder } from '@vtg/pipeline';
import { LRUCache } from 'lru-cache';

const {
  port = 8080,
  clip,
  calibration = '{}',
  megabytes = 200,
} = parseArgs({
  options: {
    port: { type: 'string' },
    clip: { type: 'string' },
    calibration: { type: 'string' },
    megabytes: { type: 'string' },
  },
}).values;

/** The status for each code of a `VtgError` that is the request's fault. The others are the server's. */
const STATUSES = { INVALID_ARGUMENT: 400, TOO_LARGE: 413, UNSUPPORTED: 415, BAD_INPUT: 422 };

const page = await readFile(new URL('index.html', import.meta.url));
const finder = await createFinder({ clip, calibration: JSON.parse(calibration) });
const videos = new LRUCache({ max: 20, dispose: (video) => video.dispose() }); // Indexes; the uploads are not kept.

async function upload(request) {
  // Node reads no more than the declared length, so an upload must declare one.
  const bytes = Number(request.headers['content-length']);
  if (!(bytes <= megabytes * 1e6)) return [413, { error: `Send a file of at most ${megabytes} MB.` }];
  const id = randomUUID();
  videos.set(id, await finder.index(await buffer(request)));
  return [201, { id }];
}

async function search(parameters) {
  const video = videos.get(parameters.get('video'));
  if (!video) return [404, { error: 'Upload the video again.' }];
  const { moments, closest } = await video.search(parameters.get('query') ?? '');
  return [200, { moments, closest }];
}

async function answer(request) {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  // A browser does not let another site's page send a PUT.
  if (request.method === 'PUT' && pathname === '/videos') return upload(request);
  if (request.method === 'GET' && pathname === '/moments') return search(searchParams);
  return [404, { error: 'There is no such page.' }];
}

function failure(error) {
  if (isVtgError(error) && error.code in STATUSES) return [STATUSES[error.code], { error: error.message }];
  console.error(error); // It may name this machine's folders, so the client is not shown it.
  return [isVtgError(error) ? 503 : 500, { error: 'The server failed. Its log says why.' }];
}

const server = createServer(async (request, response) => {
  if (request.url === '/') return response.writeHead(200, { 'content-type': 'text/html' }).end(page);
  const [status, body] = await answer(request).catch(failure);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});
server.listen(Number(port), '127.0.0.1', () => {
  const { address, port } = server.address();
  console.log(`Open http://${address}:${port}/`);
});
