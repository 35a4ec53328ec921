import * as tf from '@tensorflow/tfjs';
import {
  type AttentionInputs,
  attention,
  embedding,
  expectShapes,
  gatedSilu,
  linear,
  Module,
  parameter,
  rmsNorm,
  rope,
  type StepSpan,
  tidy,
} from '@vtg/core';
import { recomputed } from '@vtg/core/internal';
import { VtgError } from '@vtg/metrics';
import type { KeyValueCache } from '../key-value-cache.js';
import { PretrainedNetwork } from '../weights/pretrained-network.js';
import { StoredEmbedding, StoredLinear } from '../weights/stored-layers.js';
import { branchesOf } from './branches.js';
import type { LlamaConfig } from './config.js';
import { deepstackOf, type PlacedVideo, withVisualTokens } from './placed-video.js';
import { rotaryPositions } from './positions.js';

/** What a {@link Llama} reads: `N` tokens, as one sequence or as several that are packed with no padding. */
export interface LlamaInputs {
  /** `[N]`. Give these or `inputsEmbeds`. */
  readonly inputIds?: readonly number[];
  /** `[N, hidden_size]`. */
  readonly inputsEmbeds?: tf.Tensor2D;
  /**
   * `[N]`: for each token the one before it, or -1 at a start. Sequences that begin alike can share those tokens, as
   * the branches of a tree in depth-first order. Default: one sequence.
   */
  readonly parents?: readonly number[];
  /** Visual tokens that take the place of some of these tokens, for the decoder of a {@link VideoLanguageModel}. */
  readonly videos?: readonly PlacedVideo[];
  /** The tokens that come before these. These are appended to it, unless they have `parents`. */
  readonly cache?: KeyValueCache;
  /** Whether to give every layer's output too. Default false. */
  readonly outputHiddenStates?: boolean;
  /**
   * About the most memory that the layers may keep for the backward pass. Those that do not fit keep only their input,
   * and run again in that pass, which gives the same gradients. Default 1 GiB.
   */
  readonly activationBytes?: number;
}

/** What a {@link Llama} gives. The caller disposes the tensors. */
export interface LlamaOutputs {
  /** `[N, hidden_size]`, after the final norm. */
  readonly lastHiddenState: tf.Tensor2D;
  /**
   * With `outputHiddenStates`: the embeddings, and then each layer's output, `[N, hidden_size]` each. As in Transformers,
   * the last one has passed the final norm.
   */
  readonly hiddenStates?: tf.Tensor2D[];
}

/** What all layers of one pass share. */
interface Pass {
  /** `[N, 2, head_dim / 2]`. */
  readonly ropeTable: tf.Tensor3D;
  readonly masks: Pick<AttentionInputs, 'keyMask' | 'attentionMask'>;
  readonly cache?: KeyValueCache;
  /** The rotary position of a token that would follow the last. */
  readonly nextPosition: number;
}

const dense = (inputDim: number, outputDim: number, bias: boolean): StoredLinear =>
  new StoredLinear(inputDim, outputDim, { bias });

const asBatch = (rows: tf.Tensor2D): tf.Tensor3D => tf.reshape(rows, [1, ...rows.shape]);

/** What one layer keeps of one token for the backward pass, under LoRA. */
const bytesPerToken = ({ hidden_size, intermediate_size }: LlamaConfig): number =>
  4 * (9 * hidden_size + 3 * intermediate_size);

class RmsNorm extends Module {
  /** `[dim]`. */
  readonly weight: tf.Variable;

  constructor(
    dim: number,
    private readonly epsilon: number,
  ) {
    super();
    this.weight = parameter([dim], 1);
  }

  /** `[N, dim]` to the same shape. */
  forward(x: tf.Tensor2D): tf.Tensor2D {
    return rmsNorm(x, this.weight, this.epsilon);
  }
}

class LlamaAttention extends Module {
  /** `[heads · head_dim, D]`. */
  readonly q_proj: StoredLinear;
  /** `[keyHeads · head_dim, D]`. */
  readonly k_proj: StoredLinear;
  /** `[keyHeads · head_dim, D]`. */
  readonly v_proj: StoredLinear;
  /** `[D, heads · head_dim]`. */
  readonly o_proj: StoredLinear;
  /** `[head_dim]`, in Qwen 3. */
  readonly q_norm?: RmsNorm;
  /** `[head_dim]`, in Qwen 3. */
  readonly k_norm?: RmsNorm;

  constructor(
    private readonly config: LlamaConfig,
    private readonly layer: number,
  ) {
    super();
    const { hidden_size: D, num_attention_heads: heads, num_key_value_heads: keyHeads, head_dim } = config;
    const bias = config.attention_bias || config.model_type === 'qwen2';
    this.q_proj = dense(D, heads * head_dim, bias);
    this.k_proj = dense(D, keyHeads * head_dim, bias);
    this.v_proj = dense(D, keyHeads * head_dim, bias);
    this.o_proj = dense(heads * head_dim, D, config.attention_bias);
    if (config.model_type !== 'qwen3') return;
    this.q_norm = new RmsNorm(head_dim, config.rms_norm_eps);
    this.k_norm = new RmsNorm(head_dim, config.rms_norm_eps);
  }

  /** `[N, D]` to the same shape. */
  forward(x: tf.Tensor2D, { ropeTable, masks, cache }: Pass): tf.Tensor2D {
    const { num_attention_heads: heads, num_key_value_heads: keyHeads, head_dim } = this.config;
    const byHead = (rows: tf.Tensor2D, norm?: RmsNorm): tf.Tensor2D =>
      norm ? tf.reshape(norm.forward(tf.reshape(rows, [-1, head_dim])), rows.shape) : rows;
    return tidy(() => {
      const query = rope(byHead(this.q_proj.forward(x), this.q_norm), ropeTable); // [N, heads · head_dim]
      const key = rope(byHead(this.k_proj.forward(x), this.k_norm), ropeTable); // [N, keyHeads · head_dim]
      const value = this.v_proj.forward(x); // [N, keyHeads · head_dim]
      const all = cache?.write(this.layer, { key, value }) ?? { key, value }; // [S, keyHeads · head_dim]
      const batch = { query: asBatch(query), key: asBatch(all.key), value: asBatch(all.value) };
      return this.o_proj.forward(tf.reshape(attention({ ...batch, heads, keyHeads, ...masks }), query.shape));
    });
  }
}

class LlamaMlp extends Module {
  /** `[intermediate_size, D]`. */
  readonly gate_proj: StoredLinear;
  /** `[intermediate_size, D]`. */
  readonly up_proj: StoredLinear;
  /** `[D, intermediate_size]`. */
  readonly down_proj: StoredLinear;

  constructor({ hidden_size: D, intermediate_size, mlp_bias }: LlamaConfig) {
    super();
    this.gate_proj = dense(D, intermediate_size, mlp_bias);
    this.up_proj = dense(D, intermediate_size, mlp_bias);
    this.down_proj = dense(intermediate_size, D, mlp_bias);
  }

  /** `[N, D]` to the same shape. */
  forward(x: tf.Tensor2D): tf.Tensor2D {
    return tidy(() => this.down_proj.forward(gatedSilu(this.gate_proj.forward(x), this.up_proj.forward(x))));
  }
}

class LlamaDecoderLayer extends Module {
  readonly self_attn: LlamaAttention;
  readonly mlp: LlamaMlp;
  /** `[D]`. */
  readonly input_layernorm: RmsNorm;
  /** `[D]`. */
  readonly post_attention_layernorm: RmsNorm;

  constructor(config: LlamaConfig, layer: number) {
    super();
    this.self_attn = new LlamaAttention(config, layer);
    this.mlp = new LlamaMlp(config);
    this.input_layernorm = new RmsNorm(config.hidden_size, config.rms_norm_eps);
    this.post_attention_layernorm = new RmsNorm(config.hidden_size, config.rms_norm_eps);
  }

  /** `[N, D]` to the same shape. */
  forward(x: tf.Tensor2D, pass: Pass): tf.Tensor2D {
    return tidy(() => {
      const attended = tf.add<tf.Tensor2D>(x, this.self_attn.forward(this.input_layernorm.forward(x), pass));
      return tf.add(attended, this.mlp.forward(this.post_attention_layernorm.forward(attended)));
    });
  }
}

/**
 * A decoder of the Llama family, which includes Qwen 2 and 3. It has the field names of Hugging Face's
 * `LlamaForCausalLM`. `forward` gives states, and `logits` is a separate step, because few positions need one.
 * Each layer computes:
 *
 * ```math
 * h = x + \mathrm{Attention}(\mathrm{RMSNorm}(x)), \qquad y = h + \mathrm{SwiGLU}(\mathrm{RMSNorm}(h))
 * ```
 *
 * @example
 * const { decoder, chat } = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct');
 * const { lastHiddenState } = decoder.forward({ inputIds: chat.encode('A man opens the') }); // [N, hidden_size]
 * const logits = decoder.logits(lastHiddenState); // [N, vocab_size]
 */
export class Llama extends PretrainedNetwork {
  readonly model: {
    /** `[vocab_size, D]`. */
    readonly embed_tokens: StoredEmbedding;
    readonly layers: readonly LlamaDecoderLayer[];
    /** `[D]`. */
    readonly norm: RmsNorm;
  };
  /** `[vocab_size, D]`, unless the embeddings are tied. */
  readonly lm_head?: StoredLinear;

  /** @internal Makes an empty network. {@link loadLanguageModel} gives a filled one. */
  constructor(
    readonly config: LlamaConfig,
    /** @internal Where `model` lies in the checkpoint, if the decoder is a part of a larger one. */
    readonly modelPath?: string,
  ) {
    super();
    const { vocab_size, hidden_size: D } = config;
    this.model = {
      embed_tokens: new StoredEmbedding(vocab_size, D),
      layers: Array.from({ length: config.num_hidden_layers }, (_, layer) => new LlamaDecoderLayer(config, layer)),
      norm: new RmsNorm(D, config.rms_norm_eps),
    };
    if (!config.tie_word_embeddings) this.lm_head = dense(D, vocab_size, false);
  }

  /** `[N]` tokens to `[N, hidden_size]`. */
  embed(inputIds: readonly number[]): tf.Tensor2D {
    return this.model.embed_tokens.forward(inputIds);
  }

  forward(inputs: LlamaInputs): LlamaOutputs {
    const {
      inputIds,
      inputsEmbeds,
      parents,
      videos = [],
      cache,
      outputHiddenStates,
      activationBytes = 2 ** 30,
    } = inputs;
    if (!inputIds === !inputsEmbeds) throw new TypeError('Llama: give either inputIds or inputsEmbeds.');
    return tidy(() => {
      const embeddings = inputsEmbeds ? tf.clone(inputsEmbeds) : this.embed(inputIds ?? []);
      const { N } = expectShapes(
        'Llama',
        { inputsEmbeds: [embeddings, 'N D'], parents: [parents && { shape: [parents.length] }, 'N'] },
        { D: this.config.hidden_size },
      );
      const states = [withVisualTokens(embeddings, videos)];
      const pass = this.startPass(parents ?? Array.from({ length: N }, (_, token) => token - 1), videos, cache);
      // DeepStack adds the tower's earlier features to what the first layers give.
      const deepstack = deepstackOf(embeddings.shape, videos);
      const after = (layers: number): tf.Tensor2D =>
        deepstack[layers - 1] ? tf.add(states[layers], deepstack[layers - 1]) : states[layers];
      // The last layers keep theirs, which are freed before an earlier one runs again.
      const firstKept = this.model.layers.length - activationBytes / (N * bytesPerToken(this.config));
      for (const [at, layer] of this.model.layers.entries()) {
        const run = (x: tf.Tensor2D, ropeTable: tf.Tensor3D): tf.Tensor2D => layer.forward(x, { ...pass, ropeTable });
        states.push(at < firstKept ? recomputed(run, after(at), pass.ropeTable) : run(after(at), pass.ropeTable));
        if (!outputHiddenStates) states[at].dispose();
      }
      const lastHiddenState = this.model.norm.forward(after(this.model.layers.length));
      if (!parents) cache?.advance(N, pass.nextPosition);
      return {
        lastHiddenState,
        ...(outputHiddenStates && { hiddenStates: [...states.slice(0, -1), lastHiddenState] }),
      };
    });
  }

  /** `[N, hidden_size]` states to `[N, vocab_size]` logits, or to the `[N, K]` logits of `K` tokens. */
  logits(states: tf.Tensor2D, tokens?: readonly number[]): tf.Tensor2D {
    const { lm_head } = this;
    const table = (lm_head ?? this.model.embed_tokens).weight;
    if (!tokens) return lm_head?.forward(states) ?? linear(states, table);
    // A few rows of the table are much quicker than all, but would miss an adapter's update.
    return tidy(() =>
      lm_head?.isAdapted
        ? tf.transpose(embedding(tf.transpose(lm_head.forward(states)), tokens))
        : linear(states, embedding(table, tokens)),
    );
  }

  private startPass(parents: readonly number[], videos: readonly PlacedVideo[], cache?: KeyValueCache): Pass {
    const most = this.config.max_position_embeddings;
    const [N, past] = [parents.length, cache?.length ?? 0];
    if (N === 0) throw new RangeError('Llama: there are no tokens.');
    const branches = branchesOf(parents);
    const length = past + 1 + branches.depths.reduce((a, b) => Math.max(a, b));
    if (length > most)
      throw new VtgError('TOO_LARGE', `the prompt has ${length} tokens, and the model's context length is ${most}.`);

    const keyMask = cache?.reserve(N);
    // Every new token attends to all that the cache holds, so one token alone needs no mask.
    const runOf = (_: unknown, key: number): StepSpan =>
      branches.attentionMask[key - past] ?? { first: 0, last: N - 1 };
    const attentionMask = N > 1 ? Array.from({ length: keyMask?.shape[1] ?? N }, runOf) : undefined;
    const positions = rotaryPositions(this.config, parents, videos, cache?.position ?? 0);
    return { ...positions, masks: { keyMask, attentionMask }, cache };
  }
}
