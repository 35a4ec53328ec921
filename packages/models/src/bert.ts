import * as tf from '@tensorflow/tfjs';
import { Embedding, LayerNorm, Mask, Module, tidy } from '@vtg/core';
import { z } from 'zod';
import { type EncoderOutputs, encoderBlock, throughLayers } from './encoder-block.js';
import { count, type EncoderConfig, expectModelType, parseEncoderConfig, unsupported } from './encoder-config.js';
import type { ModelFiles } from './hub/model-files.js';
import { readJson } from './hub/read.js';
import { loadNetwork } from './weights/load.js';
import type { LoadOptions } from './weights/options.js';
import { PretrainedNetwork } from './weights/pretrained-network.js';
import { StoredEmbedding, StoredLinear } from './weights/stored-layers.js';

/** The sizes of a {@link BertModel}. */
export interface BertConfig extends EncoderConfig {
  readonly vocab_size: number;
  readonly max_position_embeddings: number;
  readonly type_vocab_size: number;
}

export function parseBertConfig(json: unknown): BertConfig {
  expectModelType(json, 'bert');
  const { position_embedding_type, is_decoder, ...config } = parseEncoderConfig(
    json,
    { hidden_act: 'gelu', layer_norm_eps: 1e-12 },
    {
      vocab_size: count.default(30522),
      max_position_embeddings: count.default(512),
      type_vocab_size: count.default(2),
      position_embedding_type: z.string().default('absolute'),
      is_decoder: z.boolean().default(false),
    },
  );
  if (position_embedding_type !== 'absolute') throw unsupported(`${position_embedding_type} positions`);
  if (is_decoder) throw unsupported('the causal attention of a decoder');
  return config;
}

const norm = (config: BertConfig): LayerNorm =>
  new LayerNorm({ dim: config.hidden_size, epsilon: config.layer_norm_eps });

class BertEmbeddings extends Module {
  readonly word_embeddings: StoredEmbedding;
  readonly position_embeddings: Embedding;
  readonly token_type_embeddings: Embedding;
  readonly LayerNorm: LayerNorm;

  constructor(config: BertConfig) {
    super();
    const table = (count: number): Embedding => new Embedding({ count, dim: config.hidden_size, empty: true });
    this.word_embeddings = new StoredEmbedding(config.vocab_size, config.hidden_size);
    this.position_embeddings = table(config.max_position_embeddings);
    this.token_type_embeddings = table(config.type_vocab_size);
    this.LayerNorm = norm(config);
  }

  /** `[B, T]` tokens, all of the first segment, to `[B, T, D]`. */
  forward(inputIds: readonly (readonly number[])[]): tf.Tensor3D {
    return tidy(() => {
      const positions = this.position_embeddings.forward([...inputIds[0].keys()]); // [T, D]
      const placed = tf.add(positions, this.token_type_embeddings.forward([0]));
      return this.LayerNorm.forward(tf.add<tf.Tensor3D>(this.word_embeddings.forward(inputIds), placed));
    });
  }
}

class BertLayer extends Module {
  readonly attention: {
    readonly self: { readonly query: StoredLinear; readonly key: StoredLinear; readonly value: StoredLinear };
    readonly output: { readonly dense: StoredLinear; readonly LayerNorm: LayerNorm };
  };
  readonly intermediate: { readonly dense: StoredLinear };
  readonly output: { readonly dense: StoredLinear; readonly LayerNorm: LayerNorm };

  constructor(private readonly config: BertConfig) {
    super();
    const { hidden_size: D, intermediate_size: F } = config;
    this.attention = {
      self: { query: new StoredLinear(D, D), key: new StoredLinear(D, D), value: new StoredLinear(D, D) },
      output: { dense: new StoredLinear(D, D), LayerNorm: norm(config) },
    };
    this.intermediate = { dense: new StoredLinear(D, F) };
    this.output = { dense: new StoredLinear(F, D), LayerNorm: norm(config) };
  }

  /** `[B, T, D]` to the same shape. */
  forward(x: tf.Tensor3D, attentionMask?: Mask): tf.Tensor3D {
    const { attention, intermediate, output, config } = this;
    const block = {
      ...attention.self,
      output: attention.output.dense,
      attentionNorm: attention.output.LayerNorm,
      up: intermediate.dense,
      down: output.dense,
      mlpNorm: output.LayerNorm,
      heads: config.num_attention_heads,
      activation: config.hidden_act,
      normFirst: false,
    };
    return encoderBlock(x, block, attentionMask);
  }
}

/** What a {@link BertModel} or a {@link SiglipTextModel} reads. */
export interface TokenInputs {
  /** The tokens of each text. */
  readonly inputIds: readonly (readonly number[])[];
  /** Whether to give every layer's output too. Default false. */
  readonly outputHiddenStates?: boolean;
}

/**
 * BERT (Devlin et al., 2019) without its pooler, as sentence models such as MiniLM and E5 use it. It has the field names
 * of Hugging Face's `BertModel`, and no dropout.
 *
 * ```math
 * \begin{aligned}
 * h &= \mathrm{LayerNorm}(x_l + \mathrm{Attention}(x_l)) \\
 * x_{l+1} &= \mathrm{LayerNorm}(h + \mathrm{MLP}(h))
 * \end{aligned}
 * ```
 *
 * @example
 * const bert = await BertModel.load(await openModelFiles('sentence-transformers/all-MiniLM-L6-v2'));
 * bert.forward({ inputIds: [[101, 2341, 102]] }).lastHiddenState.shape; // [1, 3, 384]
 */
export class BertModel extends PretrainedNetwork {
  readonly embeddings: BertEmbeddings;
  readonly encoder: { readonly layer: readonly BertLayer[] };

  /** @internal Makes an empty network. {@link BertModel.load} gives a filled one. */
  constructor(readonly config: BertConfig) {
    super();
    this.embeddings = new BertEmbeddings(config);
    this.encoder = { layer: Array.from({ length: config.num_hidden_layers }, () => new BertLayer(config)) };
  }

  /** Loads a model onto the active backend, frozen. */
  static async load(files: ModelFiles, options?: LoadOptions): Promise<BertModel> {
    const config = parseBertConfig(await readJson(files, 'config.json'));
    // A file with a task's head keeps the network under `bert`, and the oldest ones call a norm's weights gamma and beta.
    const namesOf = (path: string): string[] =>
      [path, path.replace('LayerNorm.weight', 'LayerNorm.gamma').replace('LayerNorm.bias', 'LayerNorm.beta')].flatMap(
        (name) => [name, `bert.${name}`],
      );
    return loadNetwork({ name: 'bert', create: () => new BertModel(config), namesOf }, files, options);
  }

  /** Texts may differ in length. They are padded, and `attentionMask` tells the real tokens of the result. */
  forward({ inputIds, outputHiddenStates }: TokenInputs): EncoderOutputs & { attentionMask: Mask } {
    const attentionMask = Mask.fromLengths(inputIds.map(({ length }) => length));
    const [T, most] = [attentionMask.shape[1], this.config.max_position_embeddings];
    if (T < 1 || T > most) throw new RangeError(`BertModel: a batch must be 1 to ${most} tokens long, but is ${T}.`);
    const padded = inputIds.map((ids) => Array.from({ length: T }, (_, at) => ids[at] ?? 0));
    const outputs = tidy(() =>
      throughLayers(
        this.embeddings.forward(padded),
        this.encoder.layer,
        (layer, x) => layer.forward(x, attentionMask),
        outputHiddenStates,
      ),
    );
    return { ...outputs, attentionMask };
  }
}
