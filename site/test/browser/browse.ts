import { preview } from 'vite';
import { afterAll } from 'vitest';
import { launchBrowser } from '../../../test/browsers.js';

/** Vite would gzip a model's weights, which takes minutes. */
const uncompressed = {
  name: 'uncompressed',
  configurePreviewServer({ middlewares }) {
    middlewares.use((request, _, next) => {
      request.headers['accept-encoding'] = 'identity';
      next();
    });
  },
};

/** Firefox logs these errors even where the page has caught them. */
const CAUGHT = ['Content-Security-Policy', 'Failed to read data from the ReadableStream'];

/** Serves a folder under a sub-path, and starts this project's browser. Both end with the suite. */
export async function browse(folder) {
  let headers = {};
  const withHeaders = {
    name: 'with-headers',
    configurePreviewServer({ middlewares }) {
      middlewares.use((_, response, next) => {
        response.setHeaders(new Headers(headers));
        next();
      });
    },
  };
  const server = await preview({
    configFile: false,
    appType: 'mpa',
    plugins: [uncompressed, withHeaders],
    base: '/some/path/',
    build: { outDir: folder },
    preview: { host: '127.0.0.1', port: 0 },
  });
  afterAll(() => server.close());
  const browser = await launchBrowser();
  const [url] = server.resolvedUrls.local;

  /** A page with a profile of its own, all that it and its workers request, and their uncaught errors. */
  async function newPage(options = {}) {
    const context = await browser.newContext(options);
    context.setDefaultTimeout(120_000);
    const [requests, errors] = [[], []];
    context.on('request', (request) => requests.push(request));
    context.on('weberror', (event) => {
      if (!CAUGHT.includes(event.error().name)) errors.push(event.error());
    });
    return { page: await context.newPage(), requests, errors };
  }
  /** The URLs of those requests that went to anything but the served folder or the page's own memory. */
  const foreign = (requests) =>
    requests.map((request) => request.url()).filter((other) => !other.startsWith(url) && !other.startsWith('blob:'));
  /** Sets the headers that every later response has. */
  const setHeaders = (next) => {
    headers = next;
  };
  return { url, newPage, foreign, setHeaders };
}
