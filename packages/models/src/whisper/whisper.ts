import * as tf from '@tensorflow/tfjs';
import {
  type AttentionInputs,
  attention,
  Embedding,
  embedding,
  expectShapes,
  LayerNorm,
  linear,
  Module,
  tidy,
} from '@vtg/core';
import { VtgError } from '@vtg/metrics';
import { encoderBlock, throughLayers } from '../encoder-block.js';
import type { ModelFiles } from '../hub/model-files.js';
import { readJson } from '../hub/read.js';
import type { KeyValueCache } from '../key-value-cache.js';
import { loadNetwork } from '../weights/load.js';
import type { LoadOptions } from '../weights/options.js';
import { PretrainedNetwork } from '../weights/pretrained-network.js';
import { StoredEmbedding, StoredLinear } from '../weights/stored-layers.js';
import { parseWhisperConfig, type WhisperConfig } from './config.js';
import { logMel } from './log-mel.js';

/** What one decoder layer attends to in a window of sound: keys and values of `[heads, S, d_model / heads]`. */
export type SoundKeysAndValues = Readonly<Record<'key' | 'value', tf.Tensor3D>>;

/** What the decoder of a {@link Whisper} reads. */
export interface WhisperInputs {
  /** `[N]`. */
  readonly inputIds: readonly number[];
  /** From {@link Whisper.keysAndValues}. */
  readonly sound: readonly SoundKeysAndValues[];
  /** The tokens that come before these. These are appended to it. */
  readonly cache?: KeyValueCache;
  /** The heads whose attention to the sound is given too, each as `[layer, head]`. */
  readonly attentionHeads?: readonly (readonly [number, number])[];
}

/** What the decoder of a {@link Whisper} gives. The caller disposes the tensors. */
export interface WhisperOutputs {
  /** `[N, d_model]`, after the final norm. */
  readonly lastHiddenState: tf.Tensor2D;
  /** The weights of each of `attentionHeads`, `[N, S]`. */
  readonly crossAttentions: tf.Tensor2D[];
}

type Projections = Readonly<Record<'q_proj' | 'k_proj' | 'v_proj' | 'out_proj', StoredLinear>>;

/** What all layers of one pass share. */
interface Pass extends Pick<WhisperInputs, 'sound' | 'cache'> {
  readonly masks: Pick<AttentionInputs, 'keyMask' | 'attentionMask'>;
}

const norm = (dim: number): LayerNorm => new LayerNorm({ dim, epsilon: 1e-5 });
const positions = (count: number, dim: number): Embedding => new Embedding({ count, dim, empty: true });
const projections = (D: number): Projections => ({
  q_proj: new StoredLinear(D, D),
  k_proj: new StoredLinear(D, D, { bias: false }),
  v_proj: new StoredLinear(D, D),
  out_proj: new StoredLinear(D, D),
});

const asBatch = (rows: tf.Tensor2D): tf.Tensor3D => tf.reshape(rows, [1, ...rows.shape]);

/** `[N, D]` to `[heads, N, D / heads]`. */
const byHead = (rows: tf.Tensor, heads: number): tf.Tensor3D =>
  tf.transpose(tf.reshape<tf.Rank.R3>(rows, [rows.shape[0], heads, -1]), [1, 0, 2]);

/** `[T, C]` to `[T / stride, C · 3]`: what a convolution of width 3 sees at each step, with zeros beyond the ends. */
function windowsOf(x: tf.Tensor2D, stride: number): tf.Tensor2D {
  const steps = x.shape[0] / stride;
  const zeros = tf.zeros([1, x.shape[1]]);
  const taps = Array.from({ length: steps }, (_, step) => [0, 1, 2].map((tap) => step * stride + tap));
  return tf.reshape(tf.transpose(embedding(tf.concat([zeros, x, zeros]), taps), [0, 2, 1]), [steps, -1]);
}

class WhisperEncoderLayer extends Module {
  readonly self_attn_layer_norm: LayerNorm;
  readonly self_attn: Projections;
  readonly final_layer_norm: LayerNorm;
  readonly fc1: StoredLinear;
  readonly fc2: StoredLinear;

  constructor(private readonly config: WhisperConfig) {
    super();
    const { d_model: D, encoder_ffn_dim: F } = config;
    this.self_attn_layer_norm = norm(D);
    this.self_attn = projections(D);
    this.final_layer_norm = norm(D);
    this.fc1 = new StoredLinear(D, F);
    this.fc2 = new StoredLinear(F, D);
  }

  /** `[1, S, D]` to the same shape. */
  forward(x: tf.Tensor3D): tf.Tensor3D {
    const { self_attn, config } = this;
    return encoderBlock(x, {
      attentionNorm: this.self_attn_layer_norm,
      query: self_attn.q_proj,
      key: self_attn.k_proj,
      value: self_attn.v_proj,
      output: self_attn.out_proj,
      mlpNorm: this.final_layer_norm,
      up: this.fc1,
      down: this.fc2,
      heads: config.encoder_attention_heads,
      activation: config.activation_function,
      normFirst: true,
    });
  }
}

class WhisperEncoder extends Module {
  /** A convolution of width 3, as a map from the values that it sees. */
  readonly conv1: StoredLinear;
  /** The same, with a stride of 2. */
  readonly conv2: StoredLinear;
  readonly embed_positions: Embedding;
  readonly layers: readonly WhisperEncoderLayer[];
  readonly layer_norm: LayerNorm;

  constructor(private readonly config: WhisperConfig) {
    super();
    const { d_model: D, num_mel_bins: M } = config;
    // Neighbouring bins are alike, and 8 bits would blur their differences.
    this.conv1 = new StoredLinear(3 * M, D, { dtype: 'f32', fileShape: [D, M, 3] });
    this.conv2 = new StoredLinear(3 * D, D, { fileShape: [D, D, 3] });
    this.embed_positions = positions(config.max_source_positions, D);
    this.layers = Array.from({ length: config.encoder_layers }, () => new WhisperEncoderLayer(config));
    this.layer_norm = norm(D);
  }

  /** `[2 · S, num_mel_bins]` to the first layer's `[1, S, D]` input. */
  embed(features: tf.Tensor2D): tf.Tensor3D {
    const { max_source_positions: S, num_mel_bins: M } = this.config;
    expectShapes('Whisper', { features: [features, 'T M'] }, { T: 2 * S, M });
    return tidy(() => {
      const frames = this.conv1.forwardThen(windowsOf(features, 1), { activation: 'gelu' }); // [2 · S, D]
      const residual = this.embed_positions.weight;
      return asBatch(this.conv2.forwardThen(windowsOf(frames, 2), { activation: 'gelu', residual }));
    });
  }

  /** The last layer's `[1, S, D]` output to `[S, D]` states. */
  finish(x: tf.Tensor3D): tf.Tensor2D {
    return tidy(() => tf.squeeze(this.layer_norm.forward(x), [0]));
  }

  /** `[2 · S, num_mel_bins]` to `[S, D]`. */
  forward(features: tf.Tensor2D): tf.Tensor2D {
    return tidy(() =>
      this.finish(throughLayers(this.embed(features), this.layers, (layer, x) => layer.forward(x)).lastHiddenState),
    );
  }
}

class WhisperDecoderLayer extends Module {
  readonly self_attn_layer_norm: LayerNorm;
  readonly self_attn: Projections;
  readonly encoder_attn_layer_norm: LayerNorm;
  readonly encoder_attn: Projections;
  readonly final_layer_norm: LayerNorm;
  readonly fc1: StoredLinear;
  readonly fc2: StoredLinear;

  constructor(
    private readonly config: WhisperConfig,
    private readonly layer: number,
  ) {
    super();
    const { d_model: D, decoder_ffn_dim: F } = config;
    this.self_attn_layer_norm = norm(D);
    this.self_attn = projections(D);
    this.encoder_attn_layer_norm = norm(D);
    this.encoder_attn = projections(D);
    this.final_layer_norm = norm(D);
    this.fc1 = new StoredLinear(D, F);
    this.fc2 = new StoredLinear(F, D);
  }

  /** `[N, D]` to the same shape, with the `[heads, N, D / heads]` queries that it put to the sound. */
  forward(x: tf.Tensor2D, pass: Pass): { output: tf.Tensor2D; query: tf.Tensor3D } {
    const { encoder_attn, config } = this;
    return tidy(() => {
      const read = this.attendToText(x, pass); // [N, D]
      const asked = encoder_attn.q_proj.forward(this.encoder_attn_layer_norm.forward(read)); // [N, D]
      const query = byHead(asked, config.decoder_attention_heads);
      const mixed = tf.transpose(attention({ query, ...pass.sound[this.layer] }), [1, 0, 2]); // [N, heads, D / heads]
      const heard = encoder_attn.out_proj.forwardThen(tf.reshape<tf.Rank.R2>(mixed, x.shape), { residual: read });
      const up = this.fc1.forwardThen(this.final_layer_norm.forward(heard), { activation: config.activation_function });
      return { output: this.fc2.forwardThen(up, { residual: heard }), query };
    });
  }

  private attendToText(x: tf.Tensor2D, { masks, cache }: Pass): tf.Tensor2D {
    const { q_proj, k_proj, v_proj, out_proj } = this.self_attn;
    const normed = this.self_attn_layer_norm.forward(x);
    const [query, key, value] = [q_proj, k_proj, v_proj].map((part) => part.forward(normed));
    const all = cache?.write(this.layer, { key, value }) ?? { key, value };
    const batch = { query: asBatch(query), key: asBatch(all.key), value: asBatch(all.value) };
    const mixed = attention({ ...batch, heads: this.config.decoder_attention_heads, ...masks });
    return out_proj.forwardThen(tf.reshape<tf.Rank.R2>(mixed, x.shape), { residual: x });
  }
}

/** The `[N, S]` weights of one head. A fused attention never holds them. */
function weightsOfHead(query: tf.Tensor3D, key: tf.Tensor3D, head: number): tf.Tensor2D {
  return tidy(() => {
    const [q, k] = [query, key].map((x) => tf.squeeze<tf.Tensor2D>(tf.slice(x, head, 1), [0]));
    return tf.softmax(linear(tf.mul<tf.Tensor2D>(q, q.shape[1] ** -0.5), k));
  });
}

/**
 * Whisper (Radford et al., 2022), with the field names of Hugging Face's `WhisperForConditionalGeneration`. The encoder
 * reads one window of sound, which is 30 s in `S` = 1,500 steps. To transcribe a recording, use {@link openTranscriber}.
 * Each layer of the decoder computes, with the encoder's states `z`:
 *
 * ```math
 * \begin{aligned}
 * r &= x + \mathrm{CausalAttention}(\mathrm{LayerNorm}(x)) \\
 * h &= r + \mathrm{Attention}(\mathrm{LayerNorm}(r), z) \\
 * y &= h + \mathrm{MLP}(\mathrm{LayerNorm}(h))
 * \end{aligned}
 * ```
 *
 * @example
 * const whisper = await Whisper.load(await openModelFiles('openai/whisper-base'));
 * const states = whisper.encode(whisper.features(new Float32Array(16000))); // [1500, 512]
 * const { lastHiddenState } = whisper.forward({ inputIds: [50258], sound: whisper.keysAndValues(states) });
 * whisper.logits(lastHiddenState).shape; // [1, 51865]
 */
export class Whisper extends PretrainedNetwork {
  readonly model: {
    readonly encoder: WhisperEncoder;
    readonly decoder: {
      readonly embed_tokens: StoredEmbedding;
      readonly embed_positions: Embedding;
      readonly layers: readonly WhisperDecoderLayer[];
      readonly layer_norm: LayerNorm;
    };
  };
  /** `[vocab_size, D]`, unless the embeddings are tied. */
  readonly proj_out?: StoredLinear;

  /** @internal Makes an empty network. {@link Whisper.load} gives a filled one. */
  constructor(readonly config: WhisperConfig) {
    super();
    const { vocab_size, d_model: D } = config;
    this.model = {
      encoder: new WhisperEncoder(config),
      decoder: {
        embed_tokens: new StoredEmbedding(vocab_size, D),
        embed_positions: positions(config.max_target_positions, D),
        layers: Array.from({ length: config.decoder_layers }, (_, layer) => new WhisperDecoderLayer(config, layer)),
        layer_norm: norm(D),
      },
    };
    if (!config.tie_word_embeddings) this.proj_out = new StoredLinear(D, vocab_size, { bias: false });
  }

  /** Loads a Whisper model onto the active backend, frozen. */
  static async load(files: ModelFiles, options?: LoadOptions): Promise<Whisper> {
    const config = parseWhisperConfig(await readJson(files, 'config.json'));
    return loadNetwork({ name: 'whisper', create: () => new Whisper(config) }, files, options);
  }

  /** Up to one window of sound at 16 kHz, to its `[2 · S, num_mel_bins]` log-mel spectrogram. Silence fills the rest. */
  features(samples: Float32Array): tf.Tensor2D {
    const { max_source_positions: S, num_mel_bins: M } = this.config;
    return tf.tensor2d(logMel(samples, 2 * S, M), [2 * S, M]);
  }

  /** Those features to `[S, d_model]` states. */
  encode(features: tf.Tensor2D): tf.Tensor2D {
    return this.model.encoder.forward(features);
  }

  /** What each decoder layer attends to in those states. It serves every token of the window. The caller disposes it. */
  keysAndValues(states: tf.Tensor2D): SoundKeysAndValues[] {
    // Each head's rows lie together, since reading them is most of a token's cost.
    const project = (part: StoredLinear): tf.Tensor3D =>
      tidy(() => byHead(part.forward(states), this.config.decoder_attention_heads));
    return tidy(() =>
      this.model.decoder.layers.map(({ encoder_attn: { k_proj, v_proj } }) => ({
        key: project(k_proj),
        value: project(v_proj),
      })),
    );
  }

  /** Runs the decoder. */
  forward({ inputIds, sound, cache, attentionHeads = [] }: WhisperInputs): WhisperOutputs {
    const { embed_tokens, embed_positions, layers, layer_norm } = this.model.decoder;
    const [N, past, most] = [inputIds.length, cache?.length ?? 0, this.config.max_target_positions];
    if (N === 0) throw new RangeError('Whisper: there are no tokens.');
    if (past + N > most)
      throw new VtgError('TOO_LARGE', `there are ${past + N} tokens, and the speech model takes at most ${most}.`);
    const keyMask = cache?.reserve(N);
    // Every new token attends to all that the cache holds, so one token alone needs no mask.
    const runOf = (_: unknown, key: number) => ({ first: Math.min(Math.max(key - past, 0), N - 1), last: N - 1 });
    const attentionMask = N > 1 ? Array.from({ length: keyMask?.shape[1] ?? N }, runOf) : undefined;
    return tidy(() => {
      let x = tf.add<tf.Tensor2D>(embed_tokens.forward(inputIds), tf.slice(embed_positions.weight, past, N));
      const queries: tf.Tensor3D[] = [];
      for (const layer of layers) {
        const { output, query } = layer.forward(x, { sound, cache, masks: { keyMask, attentionMask } });
        x = output;
        queries.push(query);
      }
      const crossAttentions = attentionHeads.map(([at, head]) => weightsOfHead(queries[at], sound[at].key, head));
      const lastHiddenState = layer_norm.forward(x);
      cache?.advance(N);
      return { lastHiddenState, crossAttentions };
    });
  }

  /** `[N, d_model]` states to `[N, vocab_size]` logits. */
  logits(states: tf.Tensor2D): tf.Tensor2D {
    return this.proj_out?.forward(states) ?? linear(states, this.model.decoder.embed_tokens.weight);
  }
}
