import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { decodeSafetensors } from '@vtg/core';
import { createFinder } from '@vtg/pipeline';
import { build } from 'vite';
import { afterAll } from 'vitest';
import { WHISPER } from '../../../packages/pipeline/test/speak.js';
import { CALIBRATION, TINY_CLIP } from '../../../packages/pipeline/test/tiny-clip.js';
import { TOY } from '../../../packages/pipeline/test/toy-text-model.js';
import { folderWith } from '../../../test/scratch.js';
import { browse } from './browse.js';
import { buildOnce } from './build-once.js';

/** Builds and opens the app. Its worker has a `finder` on the tiny models, and `onServer` is Node's on the same. */
export async function startApp() {
  const outDir = await buildOnce('app', (outDir) =>
    build({
      root: join(import.meta.dirname, 'app'),
      configFile: false,
      base: './',
      logLevel: 'error',
      // Tree shaking and minifying would only slow the test.
      worker: { format: 'es', rollupOptions: { treeshake: false } },
      build: { outDir, minify: false, reportCompressedSize: false },
    }),
  );
  const at = (name) => join(outDir, name);
  cpSync(TINY_CLIP, at('clip'), { recursive: true });
  cpSync(TOY, at('text'), { recursive: true });
  cpSync(WHISPER, at('speech'), { recursive: true });

  const { url, newPage, foreign } = await browse(outDir);
  const { page, requests } = await newPage();
  await page.goto(url);
  await page.getByText('ready').waitFor();
  // Firefox lets no test run code in a worker, so the page passes it on.
  const worker = {
    evaluate: (code, argument) => page.evaluate((call) => globalThis.inWorker(...call), [String(code), argument]),
  };
  await worker.evaluate(async (calibration) => {
    globalThis.finder = await tinyFinder({ calibration });
  }, CALIBRATION);
  const onServer = await createFinder({
    clip: TINY_CLIP,
    text: TOY,
    speech: false,
    calibration: CALIBRATION,
    cache: folderWith(),
    threads: 1,
  });
  afterAll(() => onServer.dispose());
  return { at, url, worker, requests, foreign, onServer };
}

/** Indexes a served file on both sides. Gives both durations, and the cosine between their vectors at each step. */
export async function indexOnBoth({ at, worker, onServer }, name) {
  const theirs = await onServer.index(at(name));
  const ours = await worker.evaluate(async (name) => {
    const video = await finder.index(await fileOf(name));
    return { duration: video.duration, bytes: video.toBytes() };
  }, name);
  const [a, b] = [ours.bytes, theirs.toBytes()].map((bytes) => decodeSafetensors(bytes).arrays.frames);
  return { durations: [ours.duration, theirs.duration], cosines: cosinesOf(a, b) };
}

/** The cosine at each step between two arrays of unit vectors. */
export function cosinesOf(a, b) {
  const [steps, dim] = b.shape;
  return Array.from({ length: Math.max(steps, a.shape[0]) }, (_, step) =>
    b.values.subarray(step * dim, (step + 1) * dim).reduce((sum, x, i) => sum + x * a.values[step * dim + i], 0),
  );
}
