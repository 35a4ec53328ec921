// A small library app: it keeps uploaded videos, searches them all, and plays what it finds. It needs ffmpeg.
// It has no accounts, so whoever can reach it can watch and remove every video.
//   node examples/search-server/server.mjs --help
import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { createServer } from 'node:http';
import { isIP } from 'node:net';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { openLibrary } from '@vtg/library';
import { isVtgError } from '@vtg/metrics';
import { InvalidArgumentError, Option, program } from 'commander';
import send from 'send';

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

/** The error for a mistyped flag quotes it, and it may hold the database's URL. */
const withoutPasswords = (text) => text.replace(/(:\/+[^\s:/]*:).*(?=@)|(password=)[^\s&']*/gi, '$1$2***');

const { host, port, megabytes, folder, ...options } = program
  .description('Serves a page on which videos are uploaded, searched and played.')
  .configureOutput({ outputError: (message, write) => write(withoutPasswords(message)) })
  .option('--folder <path>', 'where the uploads are kept', 'vtg-uploads')
  .addOption(new Option('--db <folder|url>', 'the library (default: an embedded one in that folder)').env('VTG_DB'))
  .option('--host <address>', 'the address to listen on', '127.0.0.1')
  .option('--port <number>', 'the port to listen on, or 0 for any that is free', asPort, 8080)
  .option('--megabytes <number>', 'the largest upload', asSize, 200)
  .option('--clip <name>', 'the model that reads frames (default: SigLIP)')
  .option('--calibration <json>', "that model's calibration", asJson)
  .option('--no-frames', "search only a video's words, which needs no image model")
  .option('--no-speech', 'do not transcribe videos that have no subtitles')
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

const uploads = resolve(folder, 'videos');
const refuse = (error) => program.error(`error: ${error.message}`);
// Commander makes `speech` true, where the library wants a model's name, false or nothing.
const library = await openLibrary({ db: folder, ...options, speech: options.speech && undefined }).catch(refuse);
await mkdir(uploads, { recursive: true }).catch(refuse);

/** Only what this app has stored is listed, searched, played or removed, whatever else is in the library. */
const where = { app: 'search-server' };
const NO_VIDEO = [404, { error: 'The server has no such video.' }];

const has = async (id) => (await library.list({ where, videos: [id] })).length > 0;

async function list() {
  const videos = (await library.list({ where })).map(({ id, duration, metadata }) => ({
    id,
    duration,
    name: metadata.name,
  }));
  return videos.sort((a, b) => a.name.localeCompare(b.name));
}

async function remove(id) {
  await library.remove(id);
  await rm(join(uploads, id), { force: true });
}

/** The file's own name is only metadata, and never part of a path. */
async function upload(request, name, watch) {
  // Node reads no more than the declared length, so an upload must declare one.
  const bytes = Number(request.headers['content-length']);
  if (!(bytes <= megabytes * 1e6)) return [413, { error: `Send a file of at most ${megabytes} MB.` }];
  const id = randomUUID();
  try {
    await pipeline(request, createWriteStream(join(uploads, id)));
    await library.add(join(uploads, id), { id, metadata: { ...where, name }, ...watch });
    return [201, { id }];
  } catch (error) {
    await remove(id);
    throw error;
  }
}

async function search(parameters, watch) {
  const only = parameters.get('video');
  if (only && !(await has(only))) return NO_VIDEO;
  const options = { where, videos: only ? [only] : undefined, ...watch };
  const { moments, closest, notes } = await library.search(parameters.get('query') ?? '', options);
  for (const note of notes) watch.onWarning(note);
  return [200, { moments, closest }];
}

/** Gives a status and a body, or nothing if it has answered with a file. */
async function answer(request, response, watch) {
  const { pathname, searchParams } = new URL(request.url, 'http://localhost');
  const [type, file] = FILES.get(pathname) ?? [];
  if (file) return void response.writeHead(200, { 'content-type': type }).end(await readFile(file));
  const [, id] = /^\/videos\/([\da-f-]{36})$/.exec(pathname) ?? [];
  if (id && !(await has(id))) return NO_VIDEO;
  // A browser does not let another site's page send a PUT or a DELETE.
  switch (`${request.method} ${id ? 'one video' : pathname}`) {
    case 'PUT /videos':
      return upload(request, searchParams.get('name') || 'Unnamed', watch);
    case 'GET /videos':
      return [200, { videos: await list() }];
    case 'GET /moments':
      return search(searchParams, watch);
    case 'GET one video':
      return void send(request, id, { root: uploads }).pipe(response);
    case 'DELETE one video':
      await remove(id);
      return [200, {}];
    default:
      return [404, { error: 'There is no such page.' }];
  }
}

/** A message about an upload begins with its path, which is of no use to a visitor. */
const withoutPath = (message) =>
  message.startsWith(uploads) ? message.slice(uploads.length).replace(/^.*?: /, '') : message;

function failure(error) {
  // A refusal of a query's language goes on to name flags of the `vtg` command, which a visitor cannot give.
  if (isVtgError(error) && error.code in STATUSES)
    return [STATUSES[error.code], { error: withoutPath(error.message).replace(/(?<=Ask in English).*/, '.') }];
  console.error(error); // It may name this machine's folders, so the client is not shown it.
  if (isVtgError(error, 'MODEL_UNAVAILABLE'))
    return [503, { error: 'The server could not download or load its model. Check its network. Its log says more.' }];
  return [isVtgError(error) ? 503 : 500, { error: 'The server failed. Its log says why.' }];
}

/** Another site can point a name of its own at this machine, and its pages could then read the videos. */
function isOurName({ headers }) {
  const name = (headers.host ?? '').replace(/:\d+$/, '').replace(/^\[|\]$/g, '');
  return isIP(name) > 0 || ['localhost', host].includes(name);
}

async function serve(request, response) {
  // The client is told all that was left out of its search. If it leaves, its work stops.
  const [warnings, left] = [[], new AbortController()];
  response.on('close', () => left.abort());
  const watch = { onWarning: (message) => warnings.push(withoutPath(message)), signal: left.signal };
  const [status, body] = isOurName(request)
    ? ((await answer(request, response, watch).catch((error) => (left.signal.aborted ? [] : failure(error)))) ?? [])
    : [403, { error: 'Reach the server by its address, or by the name given to --host.' }];
  if (status)
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify({ ...body, warnings }));
}

const server = createServer(serve).on('error', ({ code }) => {
  if (code === 'EADDRINUSE') program.error(`error: port ${port} is in use. Choose another with --port.`);
  program.error(`error: ${host}:${port} cannot be used (${code}). Choose another with --host or --port.`);
});
server.listen(port, host, () =>
  console.log(`Open http://${isIP(host) === 6 ? `[${host}]` : host}:${server.address().port}/`),
);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => library.close().finally(() => process.exit()));
