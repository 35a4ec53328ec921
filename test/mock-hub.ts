import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join, sep } from 'node:path';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const sha1 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash('sha1')).digest('hex');
export const gitId = (bytes) => sha1(`blob ${Buffer.byteLength(bytes)}\0`, bytes);

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path.replaceAll(sep, '/'), readFileSync(join(folder, path))]));
}

function describe(path, contents) {
  const bytes = Buffer.from(contents);
  const lfs = /\.(safetensors|onnx|onnx_data|bin|model)$/.test(path) ? sha256(bytes) : undefined;
  return { path, bytes, lfs, oid: lfs ? sha1(lfs) : gitId(bytes) };
}

/** Starts a server on loopback. `stop` also ends the connections that are open. */
export async function listen(handle) {
  const server = createServer(handle);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { server, url: `http://127.0.0.1:${server.address().port}`, stop };
}

/** Answers with bytes, or with the range of them that is asked for. */
export function sendBytes(request, response, bytes, headers = {}) {
  const start = Number(/^bytes=(\d+)-$/.exec(request.headers.range ?? '')?.[1] ?? 0);
  const range = start > 0 && { 'content-range': `bytes ${start}-${bytes.length - 1}/${bytes.length}` };
  response.writeHead(range ? 206 : 200, { 'content-length': bytes.length - start, ...range, ...headers });
  response.end(request.method === 'HEAD' ? undefined : bytes.subarray(start));
}

/**
 * A Hugging Face hub on loopback.
 *
 * ```ts
 * const hub = await startHub({ 'owner/model': folder });
 * for (const [name, value] of Object.entries(hub.environment(folderWith()))) vi.stubEnv(name, value);
 * ```
 *
 * @param models - By name, a folder or an object of files. Each becomes the branch `main`.
 * @param kind - `hub` has the API, and redirects as the real one does: large files to a CDN on another origin.
 * `mirror` has the API and sends the files itself, small ones with no ETag. `resolve` has the hub's headers and no API.
 * `static` is a plain web server, which knows no commits or hashes.
 */
export async function startHub(models = {}, { kind = 'hub' } = {}) {
  const repos = new Map();
  const blobs = new Map();

  function answerApi(response, [, , , , route, encoded], repo, url) {
    const commit = repo.refs.get(decodeURIComponent(encoded));
    if (!commit) return response.writeHead(404, { 'x-error-code': 'RevisionNotFound' }).end();
    const entries = [...repo.commits.get(commit).values()].map(({ path, bytes, lfs, oid }) => ({
      type: 'file',
      path,
      oid,
      size: bytes.length,
      lfs: lfs && { oid: lfs, size: bytes.length, pointerSize: 133 },
    }));
    const from = Number(url.searchParams.get('cursor'));
    const link =
      route === 'tree' && from + 4 < entries.length && `<${hub.url}${url.pathname}?cursor=${from + 4}>; rel="next"`;
    response.writeHead(200, { 'content-type': 'application/json', ...(link && { link }) });
    response.end(JSON.stringify(route === 'tree' ? entries.slice(from, from + 4) : { sha: commit }));
  }

  function answerFile(request, response, [, , , encoded, ...rest], repo, url) {
    const revision = decodeURIComponent(encoded);
    const commit = kind === 'static' && repo.commits.has(revision) ? undefined : repo.refs.get(revision);
    const file = repo.commits.get(commit)?.get(decodeURIComponent(rest.join('/')));
    const stated = commit && { 'x-repo-commit': commit };
    if (!file && kind !== 'hub') return response.writeHead(404).end();
    if (!file)
      return response
        .writeHead(404, { ...stated, 'x-error-code': commit ? 'EntryNotFound' : 'RevisionNotFound' })
        .end();
    const { bytes, lfs, oid } = file;
    const etag = `"${lfs ?? oid}"`;
    if (kind === 'static') return sendBytes(request, response, bytes, { etag: `"${sha1('etag', bytes)}"` });
    if (kind === 'mirror' && !lfs) return sendBytes(request, response, bytes, stated);
    if (kind !== 'hub' || url.search) return sendBytes(request, response, bytes, { ...stated, etag });
    const onward = lfs
      ? { location: `${cdn.url}/${lfs}`, 'x-linked-size': bytes.length }
      : { location: `${url.pathname}?cached` };
    response.writeHead(lfs ? 302 : 307, { ...stated, 'x-linked-etag': etag, 'content-length': 0, ...onward }).end();
  }

  function answer(request, response) {
    const url = new URL(request.url, hub.url);
    const parts = url.pathname.split('/').slice(1);
    const isApi = parts[0] === 'api';
    if (isApi && !['hub', 'mirror'].includes(kind)) return response.writeHead(404).end();
    const repo = repos.get(parts.slice(isApi ? 2 : 0, isApi ? 4 : 2).join('/'));
    const isAllowed = !repo?.token || request.headers.authorization === `Bearer ${repo.token}`;
    if (repo?.gated && !isAllowed && !isApi) return response.writeHead(401, { 'x-error-code': 'GatedRepo' }).end();
    if (!repo || (!isAllowed && !repo.gated)) return response.writeHead(kind === 'hub' ? 401 : 404).end();
    return isApi ? answerApi(response, parts, repo, url) : answerFile(request, response, parts, repo, url);
  }

  const logging = (origin, handle) => (request, response) => {
    const { method, url: path, headers } = request;
    hub.requests.push({ origin, method, path, headers });
    response.setHeader('access-control-allow-origin', '*');
    response.setHeader('access-control-expose-headers', '*');
    if (!['GET', 'HEAD'].includes(method)) response.writeHead(405).end();
    else if (!hub.intercept?.(request, response)) handle(request, response);
  };
  const main = await listen(logging('hub', answer));
  const cdn = await listen(
    // The real CDN's ETag has 64 digits too, and is not the SHA-256.
    logging('cdn', (request, response) =>
      sendBytes(request, response, blobs.get(request.url.slice(1)), { etag: `"${sha256(request.url)}"` }),
    ),
  );

  const hub = {
    url: main.url,
    /** Every request so far, to the hub or to its CDN: `{ origin, method, path, headers }`. */
    requests: [],
    /** Set it to `(request, response) => boolean` to answer some requests in another way. */
    intercept: undefined,
    /** Makes a commit, and gives its ID. With a `token` the model is private, or else `gated`. */
    publish(name, source, { revision = 'main', token, gated } = {}) {
      const contents = Object.entries(typeof source === 'string' ? filesIn(source) : source);
      const files = new Map(contents.map(([path, bytes]) => [path, describe(path, bytes)]));
      const commit = sha1(JSON.stringify([...files.values()].map(({ path, oid }) => [path, oid])));
      const { refs = new Map(), commits = new Map() } = repos.get(name) ?? {};
      refs.set(revision, commit).set(commit, commit);
      repos.set(name, { refs, commits: commits.set(commit, files), token, gated });
      for (const { lfs, bytes } of files.values()) if (lfs) blobs.set(lfs, bytes);
      return commit;
    },
    commitOf: (name, revision = 'main') => repos.get(name).refs.get(revision),
    /** The paths of the files whose bytes were asked for. */
    downloads: () =>
      hub.requests.flatMap(
        ({ method, path }) => (method === 'GET' && /\/resolve\/[^/]+\/([^?]+)$/.exec(path)?.[1]) || [],
      ),
    /** The variables that lead to this hub and to a cache in `home`, whatever the user's own say. */
    environment: (home) => ({
      HF_ENDPOINT: main.url,
      HF_HOME: home,
      VTG_CACHE: join(home, 'vtg'),
      no_proxy: '127.0.0.1',
      ...Object.fromEntries(UNSET.map((name) => [name, ''])),
    }),
    stop: () => Promise.all([main.stop(), cdn.stop()]),
  };
  for (const [name, source] of Object.entries(models)) hub.publish(name, source);
  return hub;
}

const UNSET = [
  'HF_HUB_CACHE',
  'HUGGINGFACE_HUB_CACHE',
  'HF_HUB_OFFLINE',
  'TRANSFORMERS_OFFLINE',
  'HF_TOKEN',
  'HUGGING_FACE_HUB_TOKEN',
  'HF_TOKEN_PATH',
  'HF_HUB_DISABLE_IMPLICIT_TOKEN',
  'HF_HUB_DISABLE_SYMLINKS',
];
