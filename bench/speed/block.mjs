import * as tf from '@tensorflow/tfjs';
import { crossEntropy, DepthwiseConv1d, Embedding, Linear, Mask, Module, TransformerEncoderLayer } from '@vtg/core';
import { lossAndNorm, normal, prefixed, stepper } from './training.mjs';

const [B, T, INPUT, DIM, WORDS] = [16, 128, 1024, 128, 512];

/** The reference block: every kind of layer that a grounding model spends its time in. */
class ReferenceBlock extends Module {
  input = new Linear({ inputDim: INPUT, outputDim: DIM, seed: 1 });
  embedding = new Embedding({ count: WORDS, dim: DIM, seed: 2 });
  convolution = new DepthwiseConv1d({ dim: DIM, kernelSize: 7, seed: 3 });
  // PyTorch's fused attention has no dropout on a CPU, so neither side drops attention weights.
  layers = [4, 5].map(
    (seed) => new TransformerEncoderLayer({ dim: DIM, heads: 8, dropout: 0.1, attentionDropout: 0, seed }),
  );
  output = new Linear({ inputDim: DIM, outputDim: 1, seed: 6 });

  loss({ video: { values, mask }, ids, labels }, _, ctx) {
    const embedded = tf.add(this.input.forward(values), this.embedding.forward(ids));
    let x = { values: tf.add(embedded, this.convolution.forward({ values: embedded, mask }).values), mask };
    for (const layer of this.layers) x = layer.forward(x, ctx);
    return { entropy: crossEntropy(tf.reshape(this.output.forward(x.values), [B, T]), labels, mask) };
  }
}

const SETTINGS = { clip: 0, weightDecay: 0 };

function blockBatch() {
  const mask = Mask.fromLengths(Array.from({ length: B }, (_, row) => T - row));
  const ids = mask.lengths.map((_, row) => Array.from({ length: T }, (_, step) => (31 * row + 7 * step) % WORDS));
  const labels = mask.lengths.map((_, row) => 5 * row);
  return { video: { values: normal([B, T, INPUT]), mask }, ids, labels };
}

/** The steps of {@link block} alone. */
export const blockStepper = () => stepper(new ReferenceBlock(), [blockBatch()], SETTINGS);

export async function block() {
  const [model, batch] = [new ReferenceBlock(), blockBatch()];
  const { video, ids, labels } = batch;
  return {
    shared: {
      ...prefixed('weights', await model.weights()),
      x: video.values,
      mask: video.mask.toTensor(),
      ids: tf.tensor(ids),
      labels: tf.tensor(labels),
    },
    check: lossAndNorm(() => model.loss(batch).entropy, model.parameters()),
    run: stepper(model, [batch], SETTINGS),
  };
}
