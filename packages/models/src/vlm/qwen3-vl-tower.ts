import * as tf from '@tensorflow/tfjs';
import { attention, Embedding, expectShapes, LayerNorm, Module, rope, ropeTable, tidy } from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import type { EncoderConfig } from '../encoder-config.js';
import { patchesOf, pixelShuffle, swapMiddle } from '../image/patches.js';
import { StoredLinear } from '../weights/stored-layers.js';
import { type PixelBudget, smartResize } from './smart-resize.js';
import { type TowerOutputs, type TowerSettings, VisionTower } from './vision-tower.js';
import type { FrameSize, VisualTokens } from './visual-tokens.js';

export interface Qwen3VlTowerConfig extends EncoderConfig {
  readonly patch_size: number;
  /** A patch spans this many frames. */
  readonly temporal_patch_size: number;
  /** A token joins this many patches a side. */
  readonly spatial_merge_size: number;
  /** The decoder's width. */
  readonly out_hidden_size: number;
  /** A square number. */
  readonly num_position_embeddings: number;
  /** The blocks whose outputs become DeepStack features, counted from 0. */
  readonly deepstack_visual_indexes: readonly number[];
  readonly rope_theta: number;
}

const norm = (dim: number): LayerNorm => new LayerNorm({ dim, epsilon: 1e-6 });

class Qwen3VlVisionBlock extends Module {
  readonly norm1: LayerNorm;
  readonly norm2: LayerNorm;
  /** `qkv` stacks the projections of queries, keys and values. */
  readonly attn: Readonly<Record<'qkv' | 'proj', StoredLinear>>;
  readonly mlp: Readonly<Record<'linear_fc1' | 'linear_fc2', StoredLinear>>;

  constructor(private readonly config: Qwen3VlTowerConfig) {
    super();
    const { hidden_size: E, intermediate_size: F } = config;
    this.norm1 = norm(E);
    this.norm2 = norm(E);
    this.attn = { qkv: new StoredLinear(E, 3 * E), proj: new StoredLinear(E, E) };
    this.mlp = { linear_fc1: new StoredLinear(E, F), linear_fc2: new StoredLinear(F, E) };
  }

  /**
   * `[T, N, E]` to the same shape. A patch attends to those of its own step.
   *
   * @param angles - `[T · N, 2, head_dim / 2]`.
   */
  forward(x: tf.Tensor3D, angles: tf.Tensor3D): tf.Tensor3D {
    const { attn, mlp } = this;
    const { hidden_size: E, num_attention_heads: heads, hidden_act: activation } = this.config;
    const turned = (part: tf.Tensor3D): tf.Tensor3D => tf.reshape(rope(tf.reshape(part, [-1, E]), angles), x.shape);
    return tidy(() => {
      const [query, key, value] = tf.split<tf.Tensor3D>(attn.qkv.forward(this.norm1.forward(x)), 3, 2);
      const mixed = attention({ query: turned(query), key: turned(key), value, heads });
      const attended = attn.proj.forwardThen(mixed, { residual: x });
      const hidden = mlp.linear_fc1.forwardThen(this.norm2.forward(attended), { activation });
      return mlp.linear_fc2.forwardThen(hidden, { residual: attended });
    });
  }
}

/** Turns each square of patches into a token. */
class Qwen3VlPatchMerger extends Module {
  readonly norm: LayerNorm;
  readonly linear_fc1: StoredLinear;
  readonly linear_fc2: StoredLinear;

  /** @param normAfterShuffle - Whether it normalises a square as a whole, as for DeepStack, or else each patch. */
  constructor(
    private readonly config: Qwen3VlTowerConfig,
    private readonly normAfterShuffle: boolean,
  ) {
    super();
    const joined = config.spatial_merge_size ** 2 * config.hidden_size;
    this.norm = norm(normAfterShuffle ? joined : config.hidden_size);
    this.linear_fc1 = new StoredLinear(joined, joined);
    this.linear_fc2 = new StoredLinear(joined, config.out_hidden_size);
  }

  /** `[T, rows · columns, E]` to `[T, S, D]`. */
  forward(patches: tf.Tensor3D, columns: number): tf.Tensor3D {
    const shuffle = (x: tf.Tensor3D): tf.Tensor3D => pixelShuffle(x, columns, this.config.spatial_merge_size);
    return tidy(() => {
      const joined = this.normAfterShuffle ? this.norm.forward(shuffle(patches)) : shuffle(this.norm.forward(patches));
      return this.linear_fc2.forward(this.linear_fc1.forwardThen(joined, { activation: 'gelu' }));
    });
  }
}

/**
 * Qwen3-VL's tower (Bai et al., 2025), with the field names of Hugging Face's `visual`. Patches stay row by row until
 * they are merged. Transformers orders them by squares from the start, which gives the same tokens.
 */
export class Qwen3VlTower extends VisionTower {
  readonly framesPerStep: number;
  /** A convolution whose stride is its size, as a map from a patch's values. */
  readonly patch_embed: { readonly proj: StoredLinear };
  /** A square of learned positions, which is stretched over the patches. */
  readonly pos_embed: Embedding;
  readonly blocks: readonly Qwen3VlVisionBlock[];
  readonly merger: Qwen3VlPatchMerger;
  readonly deepstack_merger_list: readonly Qwen3VlPatchMerger[];

  constructor(
    private readonly config: Qwen3VlTowerConfig,
    private readonly budget: PixelBudget,
    settings: TowerSettings,
  ) {
    super(settings);
    const { hidden_size: E, patch_size: P, temporal_patch_size: frames } = config;
    this.framesPerStep = frames;
    // As in SigLIP, 8 bits would blur the differences between a patch's pixels.
    const proj = new StoredLinear(3 * frames * P * P, E, { dtype: 'f32', fileShape: [E, 3, frames, P, P] });
    this.patch_embed = { proj };
    this.pos_embed = new Embedding({ count: config.num_position_embeddings, dim: E, empty: true });
    this.blocks = Array.from({ length: config.num_hidden_layers }, () => new Qwen3VlVisionBlock(config));
    this.merger = new Qwen3VlPatchMerger(config, false);
    this.deepstack_merger_list = config.deepstack_visual_indexes.map(() => new Qwen3VlPatchMerger(config, true));
  }

  frameSize(original: FrameSize, frames: number): FrameSize {
    return smartResize(original, frames, { ...this.budget, side: this.tokenSide, framesPerStep: this.framesPerStep });
  }

  forward({ pixelValues }: { readonly pixelValues: tf.Tensor4D }): TowerOutputs {
    const { F, H, W } = expectShapes('VisionTower', { pixelValues: [pixelValues, 'F 3 H W'] });
    const { spatial_merge_size: M, deepstack_visual_indexes } = this.config;
    if (F % this.framesPerStep !== 0)
      throw new RangeError(`VisionTower: ${F} frames do not split into steps of ${this.framesPerStep}.`);
    const [rows, columns] = this.gridOf({ width: W, height: H }).map((tokens) => tokens * M);
    return tidy(() => {
      const angles = this.angles(F / this.framesPerStep, rows, columns);
      const deepstack: tf.Tensor3D[] = [];
      let patches = this.embed(pixelValues, rows, columns); // [T, rows · columns, E]
      for (const [at, block] of this.blocks.entries()) {
        const input = patches;
        patches = block.forward(input, angles);
        input.dispose();
        const merger = this.deepstack_merger_list[deepstack_visual_indexes.indexOf(at)];
        if (merger) deepstack.push(merger.forward(patches, columns));
      }
      return { tokens: this.merger.forward(patches, columns), deepstack };
    });
  }

  protected gridOf({ width, height }: FrameSize): VisualTokens['grid'] {
    const side = this.tokenSide;
    if ([width, height].every((length) => length > 0 && length % side === 0)) return [height / side, width / side];
    throw new VtgError(
      'INVALID_ARGUMENT',
      `a frame has ${width} x ${height} pixels, and this tower takes multiples of ${side}. Scale it to frameSize().`,
    );
  }

  /** The side of the square that one token covers, in pixels. */
  private get tokenSide(): number {
    return this.config.patch_size * this.config.spatial_merge_size;
  }

  /** `[T · framesPerStep, 3, H, W]` to `[T, rows · columns, E]`. */
  private embed(pixelValues: tf.Tensor4D, rows: number, columns: number): tf.Tensor3D {
    const { hidden_size: E, patch_size, temporal_patch_size: frames, num_position_embeddings } = this.config;
    const [[F, , H, W], side] = [pixelValues.shape, Math.sqrt(num_position_embeddings)];
    return tidy(() => {
      const byChannel = swapMiddle(pixelValues, [F / frames, frames, 3, H * W]); // [T, 3, frames, H · W]
      const patches = patchesOf(tf.reshape(byChannel, [F / frames, 3 * frames, H, W]), patch_size);
      const learned = tf.reshape<tf.Rank.R3>(this.pos_embed.weight, [side, side, E]);
      const positions = tf.image.resizeBilinear(learned, [rows, columns], true);
      return tf.add(this.patch_embed.proj.forward(patches), tf.reshape(positions, [rows * columns, E]));
    });
  }

  /** Half of a head's pairs of channels turn with a patch's row, and half with its column. */
  private angles(T: number, rows: number, columns: number): tf.Tensor3D {
    const { hidden_size, num_attention_heads, rope_theta } = this.config;
    const along = (positionOf: (patch: number) => number): tf.Tensor3D => {
      const positions = Array.from({ length: T * rows * columns }, (_, patch) => positionOf(patch));
      return ropeTable(positions, hidden_size / num_attention_heads / 2, rope_theta);
    };
    return tidy(() => tf.concat([along((at) => Math.floor(at / columns) % rows), along((at) => at % columns)], 2));
  }
}
