import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { encodeSafetensors } from '@vtg/core';
import { useFastBackend } from '@vtg/kernels';
import { openEncoder } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { createFinder } from '@vtg/pipeline';

export const SUGGESTIONS = JSON.parse(readFileSync(new URL('suggestions.json', import.meta.url), 'utf8'));

const VIDEO = fileURLToPath(new URL('../../../packages/pipeline/sample/sample.mp4', import.meta.url));

/** Runs SigLIP on the sample video and the suggested queries. Gives the bytes of each file that the playground stores. */
export async function encodeSample() {
  await useFastBackend();
  const clip = await openEncoder(await openModelFiles('google/siglip-base-patch16-224'));
  const finder = await createFinder({ clip });
  // Bytes are never looked up in the cache of indexes.
  const index = (await finder.index(readFileSync(VIDEO))).toBytes();
  const { id, dim, size, calibration } = clip;
  const arrays = {};
  for (const query of SUGGESTIONS) arrays[query] = { shape: [dim], values: (await clip.encode([query]))[0].sentence };
  await clip.unload();
  return { index, queries: encodeSafetensors(arrays, { encoder: JSON.stringify({ id, dim, size, calibration }) }) };
}
