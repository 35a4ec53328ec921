import * as tf from '@tensorflow/tfjs';
import { activate, attention, Embedding, expectShapes, LayerNorm, Module, parameter, tidy } from '@vtg/core';
import { z } from 'zod';
import type { TokenInputs } from './bert.js';
import { type EncoderOutputs, encoderBlock, throughLayers } from './encoder-block.js';
import { count, type EncoderConfig, expectModelType, parseEncoderConfig } from './encoder-config.js';
import type { ModelFiles } from './hub/model-files.js';
import { readJson } from './hub/read.js';
import { patchesOf } from './image/patches.js';
import { loadNetwork } from './weights/load.js';
import type { LoadOptions } from './weights/options.js';
import { PretrainedNetwork } from './weights/pretrained-network.js';
import { StoredEmbedding, StoredLinear } from './weights/stored-layers.js';

/** The sizes of a {@link SiglipTextModel}. */
export interface SiglipTextConfig extends EncoderConfig {
  readonly vocab_size: number;
  readonly max_position_embeddings: number;
  readonly projection_size: number;
}

/** The sizes of a {@link SiglipVisionModel}. */
export interface SiglipVisionConfig extends EncoderConfig {
  readonly image_size: number;
  readonly patch_size: number;
}

/** What a SigLIP tower gives. */
export interface SiglipOutputs extends EncoderOutputs {
  /** `[B, D]`, in the space that the two towers share. It is not of unit length. */
  readonly poolerOutput: tf.Tensor2D;
}

export function parseSiglipConfig(json: unknown): { text: SiglipTextConfig; vision: SiglipVisionConfig } {
  expectModelType(json, 'siglip');
  const { text_config, vision_config } = json as Record<string, unknown>;
  const defaults = { hidden_act: 'gelu_pytorch_tanh', layer_norm_eps: 1e-6 };
  const text = parseEncoderConfig(text_config, defaults, {
    vocab_size: count.default(32000),
    max_position_embeddings: count.default(64),
    projection_size: z.nullish(count),
  });
  return {
    text: { ...text, projection_size: text.projection_size ?? text.hidden_size },
    vision: parseEncoderConfig(vision_config, defaults, {
      image_size: count.default(224),
      patch_size: count.default(16),
    }),
  };
}

type Mlp = { readonly fc1: StoredLinear; readonly fc2: StoredLinear };

const norm = (config: EncoderConfig): LayerNorm =>
  new LayerNorm({ dim: config.hidden_size, epsilon: config.layer_norm_eps });
const mlp = ({ hidden_size: D, intermediate_size: F }: EncoderConfig): Mlp => ({
  fc1: new StoredLinear(D, F),
  fc2: new StoredLinear(F, D),
});

class SiglipEncoderLayer extends Module {
  readonly layer_norm1: LayerNorm;
  readonly self_attn: Readonly<Record<'q_proj' | 'k_proj' | 'v_proj' | 'out_proj', StoredLinear>>;
  readonly layer_norm2: LayerNorm;
  readonly mlp: Mlp;

  constructor(private readonly config: EncoderConfig) {
    super();
    const D = config.hidden_size;
    this.layer_norm1 = norm(config);
    this.self_attn = {
      q_proj: new StoredLinear(D, D),
      k_proj: new StoredLinear(D, D),
      v_proj: new StoredLinear(D, D),
      out_proj: new StoredLinear(D, D),
    };
    this.layer_norm2 = norm(config);
    this.mlp = mlp(config);
  }

  /** `[B, T, D]` to the same shape. */
  forward(x: tf.Tensor3D): tf.Tensor3D {
    const { self_attn, mlp, config } = this;
    const block = {
      attentionNorm: this.layer_norm1,
      query: self_attn.q_proj,
      key: self_attn.k_proj,
      value: self_attn.v_proj,
      output: self_attn.out_proj,
      mlpNorm: this.layer_norm2,
      up: mlp.fc1,
      down: mlp.fc2,
      heads: config.num_attention_heads,
      activation: config.hidden_act,
      normFirst: true,
    };
    return encoderBlock(x, block);
  }
}

export class SiglipEncoder extends Module {
  readonly layers: readonly SiglipEncoderLayer[];

  constructor(config: EncoderConfig) {
    super();
    this.layers = Array.from({ length: config.num_hidden_layers }, () => new SiglipEncoderLayer(config));
  }

  forward(embeddings: tf.Tensor3D, outputHiddenStates?: boolean): EncoderOutputs {
    return throughLayers(embeddings, this.layers, (layer, x) => layer.forward(x), outputHiddenStates);
  }
}

/**
 * The text tower of SigLIP (Zhai et al., 2023), with the field names of Hugging Face's `text_model`.
 *
 * ```math
 * \begin{aligned}
 * h &= x_l + \mathrm{Attention}(\mathrm{LayerNorm}(x_l)) \\
 * x_{l+1} &= h + \mathrm{MLP}(\mathrm{LayerNorm}(h)) \\
 * y &= \mathrm{Linear}(\mathrm{LayerNorm}(x_L)_\text{last})
 * \end{aligned}
 * ```
 *
 * @example
 * const tower = await SiglipTextModel.load(await openModelFiles('google/siglip-base-patch16-224'));
 * const inputIds = [[262, 266, 1571, ...new Array(61).fill(1)]];
 * tower.forward({ inputIds }).poolerOutput.shape; // [1, 768]
 */
export class SiglipTextModel extends PretrainedNetwork {
  readonly embeddings: { readonly token_embedding: StoredEmbedding; readonly position_embedding: Embedding };
  readonly encoder: SiglipEncoder;
  readonly final_layer_norm: LayerNorm;
  readonly head: StoredLinear;

  /** @internal Makes an empty tower. {@link SiglipTextModel.load} gives a filled one. */
  constructor(readonly config: SiglipTextConfig) {
    super();
    this.embeddings = {
      token_embedding: new StoredEmbedding(config.vocab_size, config.hidden_size),
      position_embedding: new Embedding({
        count: config.max_position_embeddings,
        dim: config.hidden_size,
        empty: true,
      }),
    };
    this.encoder = new SiglipEncoder(config);
    this.final_layer_norm = norm(config);
    this.head = new StoredLinear(config.hidden_size, config.projection_size);
  }

  /** Loads this tower of a SigLIP model onto the active backend, frozen. */
  static async load(files: ModelFiles, options?: LoadOptions): Promise<SiglipTextModel> {
    const { text } = parseSiglipConfig(await readJson(files, 'config.json'));
    const namesOf = (path: string): string[] => [`text_model.${path}`];
    return loadNetwork({ name: 'siglip-text', create: () => new SiglipTextModel(text), namesOf }, files, options);
  }

  /** Each text must be padded to `max_position_embeddings`, as in training: the last position stands for the text. */
  forward({ inputIds, outputHiddenStates }: TokenInputs): SiglipOutputs {
    const T = this.config.max_position_embeddings;
    const other = inputIds.find(({ length }) => length !== T);
    if (other) throw new RangeError(`SiglipTextModel: pad each text to ${T} tokens. One has ${other.length}.`);
    const { token_embedding, position_embedding } = this.embeddings;
    return tidy(() => {
      const embeddings = tf.add<tf.Tensor3D>(token_embedding.forward(inputIds), position_embedding.weight);
      const outputs = this.encoder.forward(embeddings, outputHiddenStates);
      const lastHiddenState = this.final_layer_norm.forward(outputs.lastHiddenState); // [B, T, D]
      const last = tf.squeeze<tf.Tensor2D>(tf.slice(lastHiddenState, [0, T - 1], [-1, 1]), [1]); // [B, D]
      return { ...outputs, lastHiddenState, poolerOutput: this.head.forward(last) };
    });
  }
}

export class SiglipVisionEmbeddings extends Module {
  /** A convolution whose stride is its width, as a map from a patch's `3 · P · P` values. */
  readonly patch_embedding: StoredLinear;
  readonly position_embedding: Embedding;

  constructor(private readonly config: SiglipVisionConfig) {
    super();
    const { hidden_size: D, patch_size: P, image_size } = config;
    // A patch's pixels are alike, and 8 bits would keep their mean and blur their differences.
    this.patch_embedding = new StoredLinear(3 * P * P, D, { dtype: 'f32', fileShape: [D, 3, P, P] });
    this.position_embedding = new Embedding({ count: Math.floor(image_size / P) ** 2, dim: D, empty: true });
  }

  /** `[B, 3, S, S]` to `[B, G², D]`, for a grid of `G` patches a side. */
  forward(pixelValues: tf.Tensor4D): tf.Tensor3D {
    return tidy(() => {
      const patches = patchesOf(pixelValues, this.config.patch_size); // [B, G², 3 · P · P]
      return tf.add(this.patch_embedding.forward(patches), this.position_embedding.weight);
    });
  }
}

/** One learned query attends to all patches. */
class SiglipPoolingHead extends Module {
  readonly probe: tf.Variable;
  /** `in_proj` stacks the projections of queries, keys and values, as `torch.nn.MultiheadAttention` does. */
  readonly attention: { readonly in_proj: StoredLinear; readonly out_proj: StoredLinear };
  readonly layernorm: LayerNorm;
  readonly mlp: Mlp;

  constructor(private readonly config: SiglipVisionConfig) {
    super();
    const D = config.hidden_size;
    this.probe = parameter([1, 1, D], 0);
    this.attention = { in_proj: new StoredLinear(D, 3 * D), out_proj: new StoredLinear(D, D) };
    this.layernorm = norm(config);
    this.mlp = mlp(config);
  }

  /** `[B, T, D]` to `[B, D]`. */
  forward(patches: tf.Tensor3D): tf.Tensor2D {
    const [B, , D] = patches.shape;
    const { in_proj, out_proj, fc1, fc2 } = { ...this.attention, ...this.mlp };
    const project = (x: tf.Tensor3D): tf.Tensor3D[] => tf.split(in_proj.forward(x), 3, 2);
    return tidy(() => {
      const query = tf.tile(project(this.probe as tf.Tensor3D)[0], [B, 1, 1]); // [B, 1, D]
      const [, key, value] = project(patches); // [B, T, D]
      const mixed = attention({ query, key, value, heads: this.config.num_attention_heads });
      const pooled = out_proj.forward(tf.reshape<tf.Rank.R2>(mixed, [B, D]));
      return tf.add(pooled, fc2.forward(activate(fc1.forward(this.layernorm.forward(pooled)), this.config.hidden_act)));
    });
  }
}

/** What a {@link SiglipVisionModel} reads. */
export interface PixelInputs {
  /** `[B, 3, image_size, image_size]`, normalised as the model's `preprocessor_config.json` says: from -1 to 1. */
  readonly pixelValues: tf.Tensor4D;
  /** Whether to give every layer's output too. Default false. */
  readonly outputHiddenStates?: boolean;
}

/**
 * The image tower of SigLIP (Zhai et al., 2023), with the field names of Hugging Face's `vision_model`.
 *
 * ```math
 * \begin{aligned}
 * h &= x_l + \mathrm{Attention}(\mathrm{LayerNorm}(x_l)) \\
 * x_{l+1} &= h + \mathrm{MLP}(\mathrm{LayerNorm}(h)) \\
 * p &= \mathrm{Attention}(\mathit{probe}, \mathrm{LayerNorm}(x_L)) \\
 * y &= p + \mathrm{MLP}(\mathrm{LayerNorm}(p))
 * \end{aligned}
 * ```
 *
 * @example
 * const tower = await SiglipVisionModel.load(await openModelFiles('google/siglip-base-patch16-224'));
 * const { hiddenStates = [] } = tower.forward({ pixelValues: tf.zeros([1, 3, 224, 224]), outputHiddenStates: true });
 * hiddenStates[6].shape; // [1, 196, 768]
 */
export class SiglipVisionModel extends PretrainedNetwork {
  readonly embeddings: SiglipVisionEmbeddings;
  readonly encoder: SiglipEncoder;
  readonly post_layernorm: LayerNorm;
  readonly head: SiglipPoolingHead;

  /** @internal Makes an empty tower. {@link SiglipVisionModel.load} gives a filled one. */
  constructor(readonly config: SiglipVisionConfig) {
    super();
    this.embeddings = new SiglipVisionEmbeddings(config);
    this.encoder = new SiglipEncoder(config);
    this.post_layernorm = norm(config);
    this.head = new SiglipPoolingHead(config);
  }

  /** Loads this tower of a SigLIP model onto the active backend, frozen. */
  static async load(files: ModelFiles, options?: LoadOptions): Promise<SiglipVisionModel> {
    const { vision } = parseSiglipConfig(await readJson(files, 'config.json'));
    const namesOf = (path: string): string[] => [`vision_model.${path.replace('in_proj.', 'in_proj_')}`];
    return loadNetwork({ name: 'siglip-vision', create: () => new SiglipVisionModel(vision), namesOf }, files, options);
  }

  /** Gives a state for each patch, and one vector for each picture. */
  forward({ pixelValues, outputHiddenStates }: PixelInputs): SiglipOutputs {
    expectShapes('SiglipVisionModel', { pixelValues: [pixelValues, 'B 3 S S'] }, { S: this.config.image_size });
    return tidy(() => {
      const outputs = this.encoder.forward(this.embeddings.forward(pixelValues), outputHiddenStates);
      const lastHiddenState = this.post_layernorm.forward(outputs.lastHiddenState); // [B, G², D]
      return { ...outputs, lastHiddenState, poolerOutput: this.head.forward(lastHiddenState) };
    });
  }
}
