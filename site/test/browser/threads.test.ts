import { join } from 'node:path';
import { build } from 'vite';
import { describe, expect, test } from 'vitest';
import { isFirefox } from '../../../test/browsers.js';
import { ISOLATION_HEADERS } from '../../isolation.mjs';
import { browse } from './browse.js';
import { buildOnce } from './build-once.js';

const outDir = await buildOnce('threads-app', (outDir) =>
  build({
    root: join(import.meta.dirname, 'threads-app'),
    configFile: false,
    base: './',
    logLevel: 'error',
    // Tree shaking would only slow the test.
    worker: { format: 'es', rollupOptions: { treeshake: false } },
    build: { outDir, reportCompressedSize: false, rollupOptions: { treeshake: false } },
  }),
);
const { url, newPage, foreign, setHeaders } = await browse(outDir);

/** The least that docs/install.md asks of a policy. */
const POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

async function probe(where, headers) {
  setHeaders(headers);
  const { page, requests, errors } = await newPage();
  await page.goto(url);
  const seen = await page.evaluate((where) => globalThis.probes[where](), where);
  await page.context().close();
  expect([errors, foreign(requests)]).toEqual([[], []]);
  return seen;
}

describe.each(['page', 'worker'])('the wasm kernels in a %s', (where) => {
  const fallback = (cause) => ({
    threads: 1,
    same: true,
    description: expect.stringMatching(`on 1 thread, .*${cause}`),
  });

  test('share their work with a thread, under cross-origin isolation', async () => {
    const policy = `${POLICY}; worker-src 'self' blob:`;
    expect(await probe(where, { ...ISOLATION_HEADERS, 'Content-Security-Policy': policy })).toEqual({
      threads: 2,
      description: 'wasm relaxed SIMD kernels on 2 threads, because the native kernels need Node',
      helped: 3,
      same: true,
      plain: true,
    });
  });

  test('have one thread without it, and say why', async () => {
    expect(await probe(where, {})).toMatchObject(fallback('the page is not cross-origin isolated'));
  });

  // In Firefox, a worker that is refused a worker of its own sometimes stalls for good. A wrong answer is not tried again.
  const mayStall = { timeout: 30_000, retry: { count: isFirefox ? 3 : 0, condition: /timed out/ } };

  test('have one thread if a policy forbids their workers, and say why', mayStall, async () => {
    const headers = { ...ISOLATION_HEADERS, 'Content-Security-Policy': POLICY };
    expect(await probe(where, headers)).toMatchObject(fallback('must allow blob: in worker-src'));
  });
});
