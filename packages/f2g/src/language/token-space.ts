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
import { realPositions } from '../steps.js';

/** About the size of a pretrained model's embeddings, which new ones should start at. */
const EMBEDDING_SCALE = 0.1;

export interface TokenSpaceOptions extends Seeded {
  readonly videoDim: number;
  /** The width of the evidence tokens, and how many a unit has. */
  readonly dim: number;
  readonly evidenceTokens: number;
  readonly videoTokens: number;
  readonly poolSize: number;
  readonly dropout: number;
}

/** The videos that prompts speak of. */
export interface Shown {
  readonly video: Sequence;
  /** `[B, K, M, dim]`. */
  readonly evidence?: tf.Tensor4D;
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

/**
 * A language model's tokens, and ours after them: the K span IDs, each with a trainable embedding; then for
 * each video its own tokens and those of its evidence. No text can be turned into a number past the vocabulary.
 */
export class TokenSpace extends Module {
  /** `[poolSize, hidden_size]`. */
  readonly idInputs: tf.Variable;
  readonly video: Linear;
  readonly evidence?: Linear;
  private readonly options: TokenSpaceOptions;
  /** A #private field keeps its weights out of this module's parameters. */
  readonly #decoder: Llama;

  constructor(decoder: Llama, options: TokenSpaceOptions) {
    super();
    this.#decoder = decoder;
    const dim = decoder.config.hidden_size;
    const rng = new Rng(options.seed);
    this.idInputs = parameter([options.poolSize, dim], () => EMBEDDING_SCALE * rng.normal());
    this.video = new Linear({ inputDim: options.videoDim, outputDim: dim, seed: rng.seed() });
    if (options.evidenceTokens > 0)
      this.evidence = new Linear({ inputDim: options.dim, outputDim: dim, seed: rng.seed() });
    this.options = options;
  }

  idToken(id: number): number {
    return this.#decoder.config.vocab_size + id;
  }

  videoTokens(row: number): number[] {
    return this.rowTokens(row, 0, this.options.videoTokens);
  }

  evidenceTokens(row: number, id: number): number[] {
    const { videoTokens, evidenceTokens } = this.options;
    return this.rowTokens(row, videoTokens + id * evidenceTokens, evidenceTokens);
  }

  /** `[N, the model's width]`. `shown` is needed for the tokens of videos and evidence. */
  embed(tokens: readonly number[], shown?: Shown, ctx?: Context): tf.Tensor2D {
    const first = this.idToken(0);
    const words = [...new Set([0, ...tokens.filter((token) => token < first)])];
    const rowOfWord = new Map(words.map((token, row) => [token, row]));
    const rows = tokens.map((token) => rowOfWord.get(token) ?? words.length + token - first);
    return tidy(() =>
      embedding(
        tf.concat([this.#decoder.embed(words), this.idInputs, ...(shown ? [this.embedVideos(shown, ctx)] : [])]),
        rows,
      ),
    );
  }

  private rowTokens(row: number, offset: number, count: number): number[] {
    const { poolSize, videoTokens, evidenceTokens } = this.options;
    const first = this.idToken(poolSize) + row * (videoTokens + poolSize * evidenceTokens) + offset;
    return Array.from({ length: count }, (_, at) => first + at);
  }

  private embedVideos({ video, evidence }: Shown, ctx?: Context): tf.Tensor2D {
    const { videoTokens, poolSize, evidenceTokens, dropout: rate } = this.options;
    const parts = [this.video.forward(dropout(tf.matMul(stretchWeights(video, videoTokens), video.values), rate, ctx))];
    if (this.evidence) {
      if (!evidence)
        throw new VtgError('MISMATCH', 'LanguageReasoner: the pool has no evidence tokens, and the model takes them.');
      const [B, K, M, D] = evidence.shape;
      const filled = tf.pad(tf.reshape(evidence, [B, K * M, D]), [
        [0, 0],
        [0, poolSize * evidenceTokens - K * M],
        [0, 0],
      ]);
      parts.push(this.evidence.forward(filled));
    }
    return tf.reshape(tf.mul(tf.concat(parts, 1), EMBEDDING_SCALE), [-1, this.#decoder.config.hidden_size]);
  }
}
