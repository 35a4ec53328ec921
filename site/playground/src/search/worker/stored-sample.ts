import { decodeSafetensors, type FrameEncoder } from '@vtg/core';
import { createFinder, type IndexedVideo } from '@vtg/pipeline';
import indexUrl from '../../../sample/index.safetensors?url';
import queriesUrl from '../../../sample/queries.safetensors?url';

async function read(url: string): Promise<Uint8Array> {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok) throw new Error('The sample’s index could not be loaded. Check the network.');
  return new Uint8Array(await response.arrayBuffer());
}

export const readSampleIndex = (): Promise<Uint8Array> => read(indexUrl);

/** The sample, with the stored vectors of the suggested queries in place of SigLIP. `sample/store.mjs` makes both files. */
export async function openStoredSample(): Promise<IndexedVideo> {
  const [index, queries] = await Promise.all([readSampleIndex(), read(queriesUrl)]);
  const { arrays, metadata } = decodeSafetensors(queries);
  const facts: Pick<FrameEncoder, 'id' | 'dim' | 'size' | 'calibration'> = JSON.parse(metadata.encoder);
  const clip: FrameEncoder = {
    ...facts,
    encode: async (texts) =>
      texts.map((text) => ({ values: arrays[text].values, steps: 1, dim: facts.dim, sentence: arrays[text].values })),
    encodeFrames: () => Promise.reject(new Error('Only queries are stored.')),
  };
  return (await createFinder({ clip })).open(index);
}
