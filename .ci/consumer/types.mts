// Must compile against the packed declarations, as ESM and as CommonJS.
import { FeatureEncoder, loadModel, type Sequence } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { checkModule } from '@vtg/core/testing';
import { SpanEvidenceEncoder } from '@vtg/f2g';
import { SemanticGuidedVisualFilter } from '@vtg/hero';
import { useFastBackend } from '@vtg/kernels';
import { useWebGpu } from '@vtg/kernels/webgpu';
import { openLibrary } from '@vtg/library';
import { iou } from '@vtg/metrics';
import { openEncoder } from '@vtg/models';
import { openModelFiles } from '@vtg/models/node';
import { builtInModels, createFinder } from '@vtg/pipeline';
import { openTextModel } from '@vtg/pipeline/node';

export function evidence(video: Sequence, query: Sequence): [number, number, number, number] {
  // @ts-expect-error The width is required.
  new SpanEvidenceEncoder({});
  const latents = new SemanticGuidedVisualFilter().forward({ video, query });
  return new SpanEvidenceEncoder({ dim: 32 }).forward({ latents, spans: [[{ first: 0, last: 4 }]] }).values.shape;
}

export async function overlap(checkpoint: Uint8Array): Promise<number> {
  await useWebGpu().catch(() => useFastBackend({ threads: 1 }));
  const encoders = [await openText('glove.txt'), await openTextModel('sentence-transformers/all-MiniLM-L6-v2')];
  using model = await loadModel(checkpoint, { models: builtInModels, encoders });
  using index = await model.index(await (await openFeatures('features')).read('video'));
  const { moments } = await index.find('a person sits down', { limit: 2 });
  // @ts-expect-error A span is an object.
  iou(moments[0], [0, 1]);
  return iou(moments[0], moments[1]);
}

export async function firstStart(file: Blob): Promise<number> {
  using video = await (await createFinder()).index(file);
  return (await video.find('someone opens the door'))[0].start;
}

export async function firstVideo(db: string): Promise<string> {
  await using library = await openLibrary({ db });
  return (await library.find('photosynthesis', { where: { course: 'biology' } }))[0].video;
}

export async function width(model: string): Promise<number> {
  return (await openEncoder(await openModelFiles(model, { onDownload: ({ done, total }) => done / total }))).dim;
}

export const report = checkModule({
  create: (seed) => new FeatureEncoder({ dim: 8, seed }),
  inputs: { x: 'B T 8' },
  forward: (encoder, { x }, ctx) => encoder.forward(x, ctx),
});
