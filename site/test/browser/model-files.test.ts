import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { build } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import { sendBytes, sha256, startHub } from '../../../test/mock-hub.js';
import { folderWith } from '../../../test/scratch.js';
import { browse } from './browse.js';

const [NAME, WEIGHTS] = ['acme/tiny', 'model.safetensors'];
const weights = randomBytes(300_000);
const FILES = {
  'config.json': '{"model_type":"bert"}',
  '1_Pooling/config.json': '{}',
  'README.md': '',
  LICENSE: '',
  [WEIGHTS]: weights,
};

const entry = join(import.meta.dirname, '../../../packages/models/dist/hub/browser/open.js');
const root = folderWith({
  'index.html': '<!doctype html><script type="module" src="./main.js"></script>',
  'main.js': `import { fetchModelFiles } from ${JSON.stringify(entry)}; Object.assign(globalThis, { fetchModelFiles });`,
});
await build({ root, configFile: false, base: './', logLevel: 'error', build: { reportCompressedSize: false } });
const { url, newPage } = await browse(join(root, 'dist'));

/** A hub and a new profile. Each `visit` loads the page again, and uses the model. */
async function setting(kind, prepare = () => undefined) {
  const hub = await startHub({ [NAME]: FILES }, { kind });
  const { page } = await newPage();
  onTestFinished(() => Promise.all([hub.stop(), page.context().close()]));
  await page.addInitScript(prepare);
  async function visit(model = NAME) {
    await page.goto(url);
    hub.requests.length = 0;
    return page.evaluate(
      async ([model, hub, path]) => {
        const progress = [];
        const files = await fetchModelFiles(model, { hub, onDownload: (now) => progress.push(now) });
        await files.download(['config.json', path]);
        return {
          location: files.location,
          progress: progress.at(-1),
          has: [await files.has('1_Pooling/config.json'), await files.has('vocab.txt')],
          hashes: [await files.sha256('config.json'), await files.sha256(path)],
          size: await files.size(path),
          part: [...(await files.read(path, { start: 299_990, end: 400_000 }))],
        };
      },
      [model, hub.url, WEIGHTS],
    );
  }
  const kept = () => page.evaluate(async () => (await (await caches.open('vtg-models')).keys()).map(({ url }) => url));
  return { hub, page, visit, kept, folder: `${hub.url}/${NAME}/resolve/main/` };
}

const SOUND = {
  has: [true, false],
  hashes: [sha256(FILES['config.json']), sha256(weights)],
  size: weights.length,
  part: [...weights.subarray(299_990)],
};
const asksForWeights = ({ method, url }) => method === 'GET' && url.endsWith(WEIGHTS);

test.each(['hub', 'mirror', 'resolve', 'static'])(
  'a name is downloaded once, and then needs no server (%s)',
  async (kind) => {
    const { hub, visit } = await setting(kind);
    const total = weights.length + FILES['config.json'].length;
    const location = `${NAME}@${kind === 'static' ? 'main' : hub.commitOf(NAME)}`;
    expect(await visit()).toEqual({ ...SOUND, location, progress: { model: NAME, done: total, total } });
    expect([await visit(), hub.downloads()]).toEqual([{ ...SOUND, location }, []]);
    if (kind !== 'static') expect([await visit(location), hub.requests]).toEqual([{ ...SOUND, location }, []]);
    await hub.stop();
    expect(await visit()).toEqual({ ...SOUND, location });
  },
);

test("a served folder is kept until it changes, and a single-page app's page is no file", async () => {
  const { hub, visit, folder } = await setting('static');
  hub.intercept = ({ url }, response) =>
    url.endsWith('vocab.txt') && response.writeHead(200, { 'content-type': 'text/html' }).end('<!doctype html>');
  expect(await visit(folder)).toMatchObject({ ...SOUND, location: folder.slice(0, -1) });
  hub.publish(NAME, { ...FILES, 'config.json': '{"model_type":"BERT"}' });
  expect((await visit(folder)).hashes).toEqual([sha256('{"model_type":"BERT"}'), sha256(weights)]);
  expect(hub.downloads()).toEqual(['config.json']);
});

test.each([
  ['mirror', Buffer.from(weights).fill(0, 9, 99), 'lacks the size or the hash'],
  ['static', Buffer.from('<!doctype html>'), 'a web page in place of model.safetensors'],
])('wrong bytes are not kept (%s)', async (kind, bytes, message) => {
  const { hub, visit, kept } = await setting(kind);
  hub.intercept = (request, response) => asksForWeights(request) && !sendBytes(request, response, bytes);
  await expect(visit()).rejects.toThrow(message);
  expect((await kept()).filter((key) => key.endsWith(WEIGHTS))).toEqual([]);
  hub.intercept = undefined;
  expect(await visit()).toMatchObject(SOUND);
});

test('a download goes on where it broke, and stops on a signal', async () => {
  const { hub, page, visit } = await setting('mirror');
  let stalled = null;
  hub.intercept = (request, response) => {
    if (!asksForWeights(request) || request.headers.range) return false;
    stalled = response.writeHead(200, { 'content-length': weights.length, 'content-type': 'application/wasm' });
    response.write(weights.subarray(0, 5000));
    return true;
  };
  await page.exposeFunction('cut', () => void stalled.destroy());
  await page.goto(url);
  const outcomes = await page.evaluate(
    async ([model, hub, path]) => {
      const stop = new AbortController();
      const fetchWith = async (act, signal) =>
        (await fetchModelFiles(model, { hub, onDownload: ({ done }) => done === 5000 && act() })).download(
          [path],
          signal,
        );
      return [await fetchWith(() => stop.abort('enough'), stop.signal).catch(String), await fetchWith(cut)];
    },
    [NAME, hub.url, WEIGHTS],
  );
  expect([outcomes, hub.requests.at(-1).headers.range]).toEqual([['enough', undefined], 'bytes=5000-']);
  expect([await visit(), hub.downloads()]).toMatchObject([SOUND, ['config.json']]);
});

test.each([
  ['is denied', () => Object.defineProperty(globalThis, 'caches', { value: undefined })],
  ['has no room', () => Object.assign(navigator.storage, { estimate: async () => ({ quota: 9999, usage: 0 }) })],
  [
    'fails',
    () => Object.assign(Cache.prototype, { put: () => Promise.reject(new DOMException('', 'QuotaExceededError')) }),
  ],
])('files last for the visit where storage %s', async (_, prepare) => {
  const { hub, visit } = await setting('hub', prepare);
  await visit();
  expect(await visit()).toMatchObject(SOUND);
  expect(hub.downloads()).toContain(WEIGHTS);
});

test('a gated model and an unknown one say what to do', async () => {
  const { hub, visit } = await setting('hub');
  hub.publish(NAME, FILES, { token: 'secret', gated: true });
  await expect(visit()).rejects.toThrow(/it is gated.*serve the files/);
  await expect(visit('acme/none')).rejects.toThrow('has no such model');
});
