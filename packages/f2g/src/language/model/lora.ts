import * as tf from '@tensorflow/tfjs';
import {
  type Context,
  dropout,
  expectCounts,
  expectDropout,
  expectWeights,
  linear,
  Module,
  parameter,
  Rng,
  type Seeded,
  tidy,
} from '@vtg/core';
import { type DecoderConfig, type Projection, projectionShapes } from './config.js';

/** Options of {@link LoraAdapter}. */
export interface LoraOptions {
  /** Default 16. */
  readonly rank?: number;
  /** The update is multiplied by `alpha / rank`. Default 32. */
  readonly alpha?: number;
  /** Of each update's input. Default 0. */
  readonly loraDropout?: number;
}

export const LORA_DEFAULTS: Required<LoraOptions> = { rank: 16, alpha: 32, loraDropout: 0 };

/**
 * LoRA (Hu et al., 2022) for all seven projections `W` of each layer of a {@link Decoder}. `B` starts at zero.
 *
 * ```math
 * y = W x + \frac{\mathit{alpha}}{\mathit{rank}} B A x
 * ```
 *
 * @example
 * const { decoder } = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct');
 * const adapter = new LoraAdapter({ config: decoder.config, rank: 4 });
 * const { hidden } = decoder.forward({ embeddings: decoder.embed([5, 6, 7]), adapter }); // [3, dim]
 */
export class LoraAdapter extends Module {
  /** `lora_A` is `[rank, In]`, and `lora_B` is `[Out, rank]`. */
  readonly layers: readonly Record<Projection, { lora_A: tf.Variable; lora_B: tf.Variable }>[];
  private readonly scale: number;
  private readonly dropout: number;

  constructor(options: LoraOptions & Seeded & { readonly config: DecoderConfig }) {
    super();
    const {
      config,
      rank = LORA_DEFAULTS.rank,
      alpha = LORA_DEFAULTS.alpha,
      loraDropout = LORA_DEFAULTS.loraDropout,
    } = options;
    expectCounts('LoraAdapter', { rank });
    expectWeights('LoraAdapter', { alpha });
    expectDropout('LoraAdapter', loraDropout);
    const rng = new Rng(options.seed);
    const factors = ([outputs, inputs]: [number, number]) => ({
      lora_A: parameter([rank, inputs], () => rng.uniform(-1, 1) / Math.sqrt(inputs)),
      lora_B: parameter([outputs, rank], 0),
    });
    const shapes = Object.entries(projectionShapes(config));
    this.layers = Array.from(
      { length: config.layers },
      () => Object.fromEntries(shapes.map(([name, shape]) => [name, factors(shape)])) as LoraAdapter['layers'][number],
    );
    this.scale = alpha / rank;
    this.dropout = loraDropout;
  }

  /** What one projection gains: `[N, In]` to `[N, Out]`. */
  forward(
    { x, layer, projection }: { x: tf.Tensor2D; layer: number; projection: Projection },
    ctx?: Context,
  ): tf.Tensor2D {
    const { lora_A, lora_B } = this.layers[layer][projection];
    return tidy(() => linear(tf.mul<tf.Tensor2D>(linear(dropout(x, this.dropout, ctx), lora_A), this.scale), lora_B));
  }
}
