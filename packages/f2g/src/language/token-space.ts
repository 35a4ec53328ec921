import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  dropout,
  embedding,
  Linear,
  Module,
  parameter,
  Rng,
  type Seeded,
  type Sequence,
  tidy,
} from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import type { Llama } from '@vtg/models';
import { realPositions, repeated } from '../steps.js';
import type { Shown } from './citing/citer.js';

/** About the size of a pretrained model's embeddings, which new ones should start at. */
const EMBEDDING_SCALE = 0.1;

export interface TokenSpaceOptions extends Seeded {
  readonly videoDim: number;
  /** The width of the evidence tokens, and how many a unit has. */
  readonly dim: number;
  readonly evidenceTokens: number;
  /** 0 for a model that reads visual tokens. */
  readonly videoTokens: number;
  readonly poolSize: number;
  readonly dropout: number;
}

/** `[B, count, T]`: weights that average each row's real steps over `count` equal stretches. */
function stretchWeights({ mask }: Sequence, count: number): tf.Tensor3D {
  const [B, T] = mask.shape;
  const weights = new Float32Array(B * count * T);
  for (const [row, steps] of realPositions(mask).entries()) {
    const width = steps.length / count;
    for (let token = 0; token < count; token++) {
      for (const [at, step] of steps.entries()) {
        const shared = Math.min(at + 1, (token + 1) * width) - Math.max(at, token * width);
        weights[(row * count + token) * T + step] = Math.max(shared, 0) / width;
      }
    }
  }
  return tf.tensor3d(weights, [B, count, T]);
}

/** `[B, count, D]`, with zeros after the rows that `x` has. */
const paddedTo = (count: number, x: tf.Tensor3D): tf.Tensor3D =>
  tf.pad(x, [
    [0, 0],
    [0, count - x.shape[1]],
    [0, 0],
  ]);

/**
 * A language model's tokens, and after them the slots of each video: its K span IDs, the means of its stretches, and its
 * evidence tokens. No text can be turned into a number past the vocabulary.
 */
export class TokenSpace extends Module {
  /** `[poolSize, hidden_size]`. */
  readonly idInputs: tf.Variable;
  readonly video?: Linear;
  readonly evidence?: Linear;
  private readonly options: TokenSpaceOptions;
  /** A #private field keeps its weights out of this module's parameters. */
  readonly #decoder: Llama;

  constructor(decoder: Llama, options: TokenSpaceOptions) {
    super();
    this.#decoder = decoder;
    const outputDim = decoder.config.hidden_size;
    const rng = new Rng(options.seed);
    this.idInputs = parameter([options.poolSize, outputDim], () => EMBEDDING_SCALE * rng.normal());
    if (options.videoTokens > 0) this.video = new Linear({ inputDim: options.videoDim, outputDim, seed: rng.seed() });
    if (options.evidenceTokens > 0) this.evidence = new Linear({ inputDim: options.dim, outputDim, seed: rng.seed() });
    this.options = options;
  }

  /** @param row - The video's place in its batch. */
  idToken(row: number, id: number): number {
    return this.rowTokens(row, id, 1)[0];
  }

  videoTokens(row: number): number[] {
    return this.rowTokens(row, this.options.poolSize, this.options.videoTokens);
  }

  evidenceTokens(row: number, id: number): number[] {
    const { poolSize, videoTokens, evidenceTokens } = this.options;
    return this.rowTokens(row, poolSize + videoTokens + id * evidenceTokens, evidenceTokens);
  }

  /**
   * The embeddings of all slots, `[B · slots, hidden_size]`.
   *
   * @param contents - `[B, K, hidden_size]`: what each unit adds to its ID's embedding.
   */
  slots({ video, evidence }: Shown, contents?: tf.Tensor3D, ctx?: Context): tf.Tensor2D {
    const { videoTokens, poolSize, evidenceTokens, dropout: rate } = this.options;
    if (this.evidence && !evidence)
      throw new VtgError('MISMATCH', 'LanguageReasoner: the pool has no evidence tokens, and the model takes them.');
    const [B] = video.mask.shape;
    return tidy(() => {
      const ids = repeated(this.idInputs, B);
      const parts = [contents ? tf.add(ids, paddedTo(poolSize, contents)) : ids];
      if (this.video) {
        const means = tf.matMul(stretchWeights(video, videoTokens), video.values);
        parts.push(tf.mul(this.video.forward(dropout(means, rate, ctx)), EMBEDDING_SCALE));
      }
      if (this.evidence && evidence) {
        const tokens = paddedTo(poolSize * evidenceTokens, tf.reshape(evidence, [B, -1, evidence.shape[3]]));
        parts.push(tf.mul(this.evidence.forward(tokens), EMBEDDING_SCALE));
      }
      return tf.reshape(tf.concat(parts, 1), [-1, this.#decoder.config.hidden_size]);
    });
  }

  /** `[N, hidden_size]`. */
  embed(tokens: readonly number[], slots: tf.Tensor2D): tf.Tensor2D {
    const first = this.#decoder.config.vocab_size;
    const words = [...new Set([0, ...tokens.filter((token) => token < first)])];
    const rowOfWord = new Map(words.map((token, row) => [token, row]));
    const rows = tokens.map((token) => rowOfWord.get(token) ?? words.length + token - first);
    return tidy(() => embedding(tf.concat([this.#decoder.embed(words), slots]), rows));
  }

  private rowTokens(row: number, offset: number, count: number): number[] {
    const { poolSize, videoTokens, evidenceTokens } = this.options;
    const first = this.#decoder.config.vocab_size + row * (videoTokens + poolSize * (1 + evidenceTokens)) + offset;
    return Array.from({ length: count }, (_, at) => first + at);
  }
}
