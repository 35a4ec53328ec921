// Must compile against the packed declarations.
import { FeatureEncoder, loadModel } from '@vtg/core';
import { openFeatures, openText } from '@vtg/core/node';
import { checkModule } from '@vtg/core/testing';
import { useFastBackend } from '@vtg/kernels';
import { iou } from '@vtg/metrics';
import { builtInModels } from '@vtg/pipeline';

export async function overlap(checkpoint: Uint8Array): Promise<number> {
  await useFastBackend({ threads: 1 });
  using model = await loadModel(checkpoint, { models: builtInModels, encoders: [await openText('glove.txt')] });
  using index = await model.index(await (await openFeatures('features')).read('video'));
  const { moments } = await index.find('a person sits down', { limit: 2 });
  // @ts-expect-error A span is an object.
  iou(moments[0], [0, 1]);
  return iou(moments[0], moments[1]);
}

export const report = checkModule({
  create: (seed) => new FeatureEncoder({ dim: 8, seed }),
  inputs: { x: 'B T 8' },
  forward: (encoder, { x }, ctx) => encoder.forward(x, ctx),
});
