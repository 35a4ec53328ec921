import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { request as forward } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { openModelFiles } from '@vtg/models/node';
import { describe, expect, test, vi } from 'vitest';
import { listen, sendBytes, sha256 } from '../../../../test/mock-hub.js';
import { folderWith } from '../../../../test/scratch.js';
import { proxyFor } from '../../src/hub/node/proxy.js';
import {
  asksForWeights,
  expectFailure,
  FILES,
  fetchAll,
  hasTheWeights,
  NAME,
  setEnvironment,
  setting,
  WEIGHTS,
  weights,
} from './setting.js';

const PAGE = '\n<!DOCTYPE html><title>Sign in</title>';
const rangesAsked = (hub) =>
  hub.requests.filter(({ method, path }) => asksForWeights({ method, url: path })).map(({ headers }) => headers.range);

/** Answers the next requests for the weights in these ways, and later ones as usual. */
function answerWith(hub, ...ways) {
  hub.intercept = (request, response) => {
    const way = asksForWeights(request) && ways.shift();
    if (way) way(request, response);
    return way;
  };
}
const stallAt = (bytes) => (_, response) =>
  response.writeHead(200, { 'content-length': weights.length }).write(weights.subarray(0, bytes));

/** Starts the download of the weights, and resolves when 1000 bytes are on disk and no more come. */
async function halfDownload(hub) {
  answerWith(hub, stallAt(1000));
  const abort = new AbortController();
  let done = 0;
  const files = await openModelFiles(NAME, { onDownload: (progress) => ({ done } = progress) });
  const outcome = files.download([WEIGHTS], abort.signal).catch((error) => error);
  await vi.waitUntil(() => done === 1000, { timeout: 60_000 });
  return { abort, outcome };
}

describe('a download', () => {
  test('reports one total from the start, and nothing for cached files', async () => {
    await setting();
    const seen = [];
    const options = { onDownload: (progress) => seen.push(progress) };
    await fetchAll(NAME, options);
    const total = weights.length + FILES['config.json'].length + FILES['tokenizer.json'].length;
    expect([seen[0], seen.at(-1)]).toEqual([0, total].map((done) => ({ model: NAME, done, total })));
    expect(seen.every((one, at) => one.total === total && one.done >= (seen[at - 1]?.done ?? 0))).toBe(true);
    seen.length = 0;
    await fetchAll(NAME, options);
    expect(seen).toEqual([]);
  });

  test('goes on after a server error, a stall and a broken connection', async () => {
    const { hub } = await setting('mirror');
    let open = null;
    // The third answer ignores the range.
    answerWith(
      hub,
      (_, response) => response.writeHead(503).end(),
      stallAt(1000),
      (request, response) => {
        open = response;
        stallAt(3000)(request, response);
      },
    );
    setEnvironment({ HF_HUB_DOWNLOAD_TIMEOUT: '1' });
    const files = await openModelFiles(NAME, { onDownload: ({ done }) => done === 3000 && open.destroy() });
    expect(await hasTheWeights(files)).toBe(true);
    expect(rangesAsked(hub)).toEqual([undefined, undefined, 'bytes=1000-', 'bytes=3000-']);
  });

  test.each(['hub', 'static'])('that is aborted goes on in a later run (%s)', async (kind) => {
    const { hub, blobs } = await setting(kind);
    const { abort, outcome } = await halfDownload(hub);
    abort.abort();
    expect(await outcome).toBe(abort.signal.reason);
    expect(await hasTheWeights(await openModelFiles(NAME))).toBe(true);
    expect([rangesAsked(hub), blobs()]).toEqual([[undefined, 'bytes=1000-'], [sha256(weights)]]);
  });

  test('that a killed process left goes on, and starts again if that part is damaged', async () => {
    for (const [part, ranges] of [
      [weights.subarray(0, 500), ['bytes=500-']],
      [Buffer.alloc(500), ['bytes=500-', undefined]],
    ]) {
      const { hub, repo, blobs } = await setting();
      const { abort, outcome } = await halfDownload(hub);
      const [name] = blobs();
      abort.abort();
      await outcome;
      rmSync(join(repo, 'blobs', blobs()[0]));
      writeFileSync(join(repo, 'blobs', name.replace(`-${process.pid}-`, `-${spawnSync('node', ['-v']).pid}-`)), part);
      hub.requests.length = 0;
      expect(await hasTheWeights(await openModelFiles(NAME))).toBe(true);
      expect([rangesAsked(hub), blobs()]).toEqual([ranges, [sha256(weights)]]);
    }
  });

  test("of another machine's is taken over when it has stalled", async () => {
    const { hub, repo } = await setting();
    const path = join(repo, 'blobs', `${sha256(weights)}.vtg-elsewhere-1-a.incomplete`);
    mkdirSync(join(repo, 'blobs'), { recursive: true });
    writeFileSync(path, weights.subarray(0, 700));
    const onDownload = ({ done }) => done === 700 && existsSync(path) && utimesSync(path, 1, 1);
    expect(await hasTheWeights(await openModelFiles(NAME, { onDownload }))).toBe(true);
    expect(rangesAsked(hub)).toEqual(['bytes=700-']);
  });

  test('that is at work is waited for, with its progress', async () => {
    const { hub } = await setting('mirror');
    const { abort, outcome } = await halfDownload(hub);
    let waited = false;
    const onDownload = ({ done }) => {
      waited ||= done === 1000 && rangesAsked(hub).length === 1;
      abort.abort();
    };
    expect(await hasTheWeights(await openModelFiles(NAME, { onDownload }))).toBe(true);
    expect([waited, (await outcome).name]).toEqual([true, 'AbortError']);
  });

  test.each(['hub', 'static'])('by several at once leaves one sound copy (%s)', async (kind) => {
    const { blobs } = await setting(kind);
    const all = await Promise.all(Array.from({ length: 5 }, () => fetchAll()));
    expect(await Promise.all(all.map(hasTheWeights))).not.toContain(false);
    expect(blobs()).toHaveLength(3);
  });

  test.each([
    ['other bytes', Buffer.from(weights).fill(1, 9, 19)],
    ['too few bytes', weights.subarray(1)],
    ['too many bytes', Buffer.concat([weights, weights])],
  ])('of %s is not kept', async (_, bytes) => {
    const { hub, blobs } = await setting('mirror');
    hub.intercept = (request, response) => asksForWeights(request) && !sendBytes(request, response, bytes);
    await expectFailure((await openModelFiles(NAME)).read(WEIGHTS), /lacks the size or the hash.*not kept/);
    expect(blobs()).toEqual([]);
  });

  test('by three processes, of which the first is killed, fetches each byte once', async () => {
    const { hub, blobs } = await setting('mirror');
    answerWith(hub, stallAt(1000));
    const built = new URL('../../dist/node.js', import.meta.url);
    const script = `const { openModelFiles } = await import('${built}');
      const onDownload = ({ done }) => done === 1000 && console.log(done);
      await (await openModelFiles('${NAME}', { onDownload })).download(['${WEIGHTS}']);`;
    const start = async () => {
      const child = spawn(process.execPath, ['--input-type=module', '-e', script]);
      await once(child.stdout, 'data');
      return child;
    };
    const first = await start();
    const ends = (await Promise.all([start(), start()])).map((child) => once(child, 'exit'));
    first.kill('SIGKILL');
    expect((await Promise.all(ends)).map(([code]) => code)).toEqual([0, 0]);
    expect([rangesAsked(hub), blobs()]).toEqual([[undefined, 'bytes=1000-'], [sha256(weights)]]);
  });

  test('that a server compresses unasked is unpacked', async () => {
    const { hub } = await setting('static');
    hub.intercept = (request, response) =>
      request.url.endsWith(WEIGHTS) && !sendBytes(request, response, gzipSync(weights), { 'content-encoding': 'gzip' });
    expect(await hasTheWeights(await openModelFiles(NAME))).toBe(true);
  });

  test('that the disk has no room for is refused before it starts', async () => {
    const { hub } = await setting('resolve');
    const files = await openModelFiles(NAME);
    hub.intercept = ({ url }, response) =>
      url.endsWith(WEIGHTS) && response.writeHead(200, { 'content-length': 4e15 }).end();
    await expectFailure(files.read(WEIGHTS), /needs 4000000000 MB, and the disk of the cache .* has no room/);
    expect(hub.downloads()).toEqual([]);
  });
});

describe('a web page', () => {
  test.each([
    ['mirror', 'text/html'],
    ['mirror', 'application/octet-stream'],
    ['static', 'text/html'],
    ['static', 'application/json'],
  ])('in place of a file is never cached (%s, %s)', async (kind, type) => {
    const { hub, blobs } = await setting(kind);
    const files = await openModelFiles(NAME);
    await files.has('README.md');
    hub.intercept = (request, response) => !sendBytes(request, response, Buffer.from(PAGE), { 'content-type': type });
    for (const path of [WEIGHTS, 'tokenizer.json']) await expectFailure(files.read(path), /a web page in place of/);
    expect(blobs()).toEqual([]);
    hub.intercept = undefined;
    expect(await hasTheWeights(await fetchAll())).toBe(true);
  });

  test('at every address is named, or passed over for a cached copy', async () => {
    const { hub } = await setting();
    await fetchAll();
    hub.intercept = (_, response) => response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
    await expectFailure(openModelFiles('acme/other'), /a web page in place of config\.json.*sign in/);
    expect(await hasTheWeights(await fetchAll())).toBe(true);
  });
});

describe('the network', () => {
  test('when it is down is named, without the password in the address', async () => {
    const { hub } = await setting();
    await hub.stop();
    setEnvironment({ HF_ENDPOINT: hub.url.replace('//', '//me:secret@') });
    await expectFailure(openModelFiles(NAME), /connection to http:\/\/127[\d.:]+ failed \(.*ECONNREFUSED.*HF_ENDPOINT/);
    setEnvironment({ HF_ENDPOINT: 'mirror' });
    await expectFailure(openModelFiles(NAME), /HF_ENDPOINT, must be a URL/);
  });

  test('when it is silent does not hold up a cached model, whatever the timeout', async () => {
    const { hub } = await setting();
    setEnvironment({ HF_HUB_ETAG_TIMEOUT: '1500000000', HF_HUB_DOWNLOAD_TIMEOUT: '1500000000' });
    await fetchAll();
    hub.intercept = () => true;
    expect(await hasTheWeights(await fetchAll())).toBe(true);
    const signal = AbortSignal.timeout(20);
    await expect(openModelFiles('acme/other', { signal })).rejects.toMatchObject({ name: 'TimeoutError' });
    setEnvironment({ HF_HUB_ETAG_TIMEOUT: '0.05' });
    await expectFailure(openModelFiles('acme/other'), /no answer for 0\.05 s/);
  });

  test('a hub that limits requests is asked again, unless it asks for a long wait', async () => {
    const { hub } = await setting();
    hub.intercept = (_, response) => hub.requests.length === 1 && response.writeHead(429).end();
    await fetchAll();
    hub.intercept = (_, response) => response.writeHead(429, { 'retry-after': 300 }).end();
    await expectFailure(openModelFiles('acme/other'), /limiting requests \(status 429\)\. Try again later/);
  });

  test('is reached through the proxy', async ({ onTestFinished }) => {
    const { hub } = await setting();
    const seen = [];
    const proxy = await listen(({ url, method, headers }, response) => {
      seen.push(url);
      forward(url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      ).end();
    });
    proxy.server.on('connect', ({ url }, socket) => {
      seen.push(`CONNECT ${url}`);
      socket.end('HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n');
    });
    onTestFinished(proxy.stop);
    setEnvironment({ http_proxy: proxy.url, https_proxy: proxy.url, no_proxy: '', NO_PROXY: '' });
    expect(await hasTheWeights(await fetchAll())).toBe(true);
    expect(seen).toHaveLength(hub.requests.length);
    await expectFailure(
      openModelFiles('acme/other', { hub: hub.url.replace('http', 'https') }),
      /proxy wants a password/,
    );
    expect(seen.at(-1)).toBe(`CONNECT ${new URL(hub.url).host}`);
  });

  test('the proxy variables are read as Python reads them', () => {
    const names = ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'].flatMap((name) => [name, name.toUpperCase()]);
    const chosen = (variables) => {
      setEnvironment({ ...Object.fromEntries(names.map((name) => [name, ''])), ...variables });
      return proxyFor(new URL('https://hub.corp.test/a'));
    };
    expect(chosen({ HTTP_PROXY: 'http://a' })).toBeUndefined();
    expect(chosen({ HTTPS_PROXY: 'a:3128', ALL_PROXY: 'http://b' })).toBe('http://a:3128');
    for (const NO_PROXY of ['*', 'corp.test', 'x, .corp.test', 'HUB.corp.test:443'])
      expect(chosen({ ALL_PROXY: 'http://b', NO_PROXY })).toBeUndefined();
    for (const NO_PROXY of ['orp.test', 'corp.test:80'])
      expect(chosen({ ALL_PROXY: 'http://b', NO_PROXY })).toBe('http://b');
    expect(() => chosen({ ALL_PROXY: 'socks5://b' })).toThrow(/ALL_PROXY must be.*SOCKS/);
  });
});

describe('the token', () => {
  const tokensAt = (hub, origin) => [
    ...new Set(hub.requests.filter((one) => one.origin === origin).map(({ headers }) => headers.authorization)),
  ];

  test('opens a private model, and is not shown to the CDN', async () => {
    const { hub } = await setting();
    hub.publish(NAME, FILES, { token: 'secret' });
    await expectFailure(openModelFiles(NAME), /or it is private.*set HF_TOKEN/);
    hub.requests.length = 0;
    setEnvironment({ HF_TOKEN: 'secret' });
    await fetchAll();
    expect([tokensAt(hub, 'hub'), tokensAt(hub, 'cdn')]).toEqual([['Bearer secret'], [undefined]]);
  });

  test('is found in the documented order', async () => {
    const { hub, home } = await setting();
    writeFileSync(join(home, 'token'), 'saved\r\n');
    for (const [variables, header] of [
      [{}, 'Bearer saved'],
      [{ HF_TOKEN_PATH: join(folderWith({ token: 'moved' }), 'token') }, 'Bearer moved'],
      [{ HF_TOKEN: ' given\n' }, 'Bearer given'],
      [{ HF_HUB_DISABLE_IMPLICIT_TOKEN: '1' }, undefined],
    ]) {
      setEnvironment(variables);
      hub.requests.length = 0;
      await openModelFiles(NAME);
      expect(tokensAt(hub, 'hub')).toEqual([header]);
    }
  });

  test('a gated model says where its terms are accepted', async () => {
    const { hub } = await setting();
    hub.publish(NAME, FILES, { token: 'secret', gated: true });
    await expectFailure(openModelFiles(NAME), /gated\. Accept its terms at http.*\/acme\/tiny\. .*set HF_TOKEN/);
    setEnvironment({ HF_TOKEN: 'other' });
    await expectFailure(openModelFiles(NAME), /gated.*The token that was sent/);
  });
});
