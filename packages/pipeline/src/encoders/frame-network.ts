import type { PreTrainedModel } from '@huggingface/transformers';
import { unitLength } from './pooling.js';
import { type Preprocessing, pixelValues } from './preprocessing.js';
import type { FrameNetwork } from './pretrained.js';
import { rowOf, Session } from './session.js';
import type { Transformers } from './transformers.js';

/** CLIP's vision tower as a {@link FrameNetwork}, which then owns it. */
export function frameNetwork(
  library: Transformers,
  tower: PreTrainedModel,
  preprocessing: Preprocessing,
): FrameNetwork {
  const session = new Session(tower);
  const { size } = preprocessing;
  return {
    size,
    async embed(frames) {
      if (frames.length === 0) return [];
      const shape = [frames.length, 3, size, size];
      const pixels = new library.Tensor('float32', pixelValues(frames, preprocessing), shape);
      const { image_embeds: vectors } = await session.run({ pixel_values: pixels }); // [B, D]
      if (vectors?.type !== 'float32')
        throw new Error('the vision tower gives no float32 image_embeds. It must be exported with its projection.');
      return Array.from({ length: shape[0] }, (_, row) => unitLength(rowOf(vectors, row)));
    },
    dispose: () => session.dispose(),
  };
}
