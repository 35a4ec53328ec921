// Takes an upload, searches it, and lets a page seek to what it found. It needs ffmpeg, and is for one machine's use.
//   node examples/search-server/server.mjs --help
import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { isVtgError } from '@vtg/metrics';
import { createFinder } from '@vtg/pipeline';
import { InvalidArgumentError, program } from 'commander';
import { LRUCache } from 'lru-cache';

/** Makes the parser of a flag. `read` throws, or gives a value that must pass `isGood`. */
const flag = (expected, read, isGood) => (text) => {
  try {
    if (isGood(read(text))) return read(text);
  } catch {}
  throw new InvalidArgumentError(`Give ${expected}.`);
};
const asPort = flag('a whole number from 0 to 65535', Number, (port) => port === (port & 65535));
const asSize = flag('a number above 0', Number, (size) => size > 0);
const asJson = flag('a JSON object', JSON.parse, (value) => typeof value === 'object');

const { port, megabytes, ...options } = program
  .description('Serves a page on which a video is uploaded and searched.')
  .option('--port <number>', 'the port to listen on, or 0 for any that is free', asPort, 8080)
  .option('--megabytes <number>', 'the largest upload', asSize, 200)
  .option('--clip <name>', 'the model that reads frames (default: SigLIP)')
  .option('--calibration <json>', "that model's calibration", asJson)
  .option('--no-frames', "search only a video's subtitles, which needs no image model")
  .parse()
  .opts();

/** The status for each code of a `VtgError` that is the request's fault. The others are the server's. */
const STATUSES = { INVALID_ARGUMENT: 400, TOO_LARGE: 413, UNSUPPORTED: 415, BAD_INPUT: 422 };

/** The page's files, each with its type. */
const FILES = new Map([
  ['/', ['text/html', new URL('index.html', import.meta.url)]],
  ['/page.js', ['text/javascript', new URL('page.js', import.meta.url)]],
  ['/player.js', ['text/javascript', new URL(import.meta.resolve('@vtg/pipeline/player'))]],
]);

const finder = await createFinder(options).catch((error) => program.error(`error: ${error.message}`));
const videos = new LRUCache({ max: 20, dispose: (video) => video.dispose() }); // Indexes; the uploads are not kept.

async function upload(request, { onWarning, signal }) {
  // Node reads no more than the declared length, so an upload must declare one.
  const bytes = Number(request.headers['content-length']);
  if (!(bytes <= megabytes * 1e6)) return [413, { error: `Send a file of at most ${megabytes} MB.` }];
  const id = randomUUID();
  videos.set(id, await finder.index(await buffer(request), { onWarning, signal }));
  return [201, { id }];
}

async function search(parameters, { onWarning }) {
  const video = videos.get(parameters.get('video'));
  if (!video) return [404, { error: 'The server no longer has this video. Choose it again.' }];
  const { moments, closest, notes } = await video.search(parameters.get('query') ?? '', { onWarning });
  for (const note of notes) onWarning(note.replace('Put a transcript beside', 'Add a subtitle track to'));
  return [200, { moments, closest }];
}

async function answer(request, watch) {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  // A browser does not let another site's page send a PUT.
  if (request.method === 'PUT' && pathname === '/videos') return upload(request, watch);
  if (request.method === 'GET' && pathname === '/moments') return search(searchParams, watch);
  return [404, { error: 'There is no such page.' }];
}

function failure(error) {
  // A refusal of a query's language goes on to name flags of the `vtg` command, which a visitor cannot give.
  if (isVtgError(error) && error.code in STATUSES)
    return [STATUSES[error.code], { error: error.message.replace(/(?<=Ask in English).*/, '.') }];
  console.error(error); // It may name this machine's folders, so the client is not shown it.
  if (isVtgError(error, 'MODEL_UNAVAILABLE'))
    return [503, { error: 'The server could not download or load its model. Check its network. Its log says more.' }];
  return [isVtgError(error) ? 503 : 500, { error: 'The server failed. Its log says why.' }];
}

const server = createServer(async (request, response) => {
  const [type, file] = FILES.get(request.url.split('?')[0]) ?? [];
  if (file) return response.writeHead(200, { 'content-type': type }).end(await readFile(file));

  // The client is told all that was left out of its search. If it leaves, its work stops.
  const [warnings, left] = [[], new AbortController()];
  response.on('close', () => left.abort());
  const watch = { onWarning: (message) => warnings.push(message), signal: left.signal };
  const [status, body] = await answer(request, watch).catch((error) => (left.signal.aborted ? [] : failure(error)));
  if (status)
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ ...body, warnings }));
});
server.on('error', ({ code }) => {
  const why = code === 'EADDRINUSE' ? 'is in use' : `cannot be used (${code})`;
  program.error(`error: port ${port} ${why}. Choose another with --port.`);
});
server.listen(port, '127.0.0.1', () => {
  const { address, port } = server.address();
  console.log(`Open http://${address}:${port}/`);
});
