import * as tf from '@tensorflow/tfjs';
import {
  attention,
  type Context,
  embedding,
  expectShapes,
  gatedSilu,
  linear,
  rmsNorm,
  rotary,
  rotaryTurns,
  type StepSpan,
  tidy,
} from '@vtg/core';
import { branchesOf } from './branches.js';
import { type DecoderConfig, type Projection, projectionPath, weightShapes } from './config.js';
import type { LoraAdapter } from './lora.js';

/** For each layer, the `[S, keyHeads · headDim]` keys and values of the tokens so far. A pass never changes one. */
export type KeyValueCache = readonly { readonly key: tf.Tensor2D; readonly value: tf.Tensor2D }[];

/** What one pass of a {@link Decoder} reads. */
export interface DecoderInputs {
  /** `[N, dim]`: one sequence, or several packed with no padding. */
  readonly embeddings: tf.Tensor2D;
  /**
   * For each token the one before it, or -1 at a start. Sequences that begin alike so share those tokens, as branches of
   * a tree in depth-first order. Default: one sequence.
   */
  readonly parents?: readonly number[];
  /** The tokens before every start. */
  readonly past?: KeyValueCache;
  readonly adapter?: LoraAdapter;
}

/** What one pass of a {@link Decoder} gives. */
export interface DecoderOutputs {
  /** `[N, dim]`, after the final norm. */
  readonly hidden: tf.Tensor2D;
  /** The past and these tokens. It can be a later `past` if they are one sequence. */
  readonly cache: KeyValueCache;
}

/** What all layers of one pass share. */
interface Pass extends Pick<DecoderInputs, 'past' | 'adapter'> {
  readonly turns: tf.Tensor3D;
  readonly viewers: readonly StepSpan[];
  readonly ctx?: Context;
}

/**
 * A frozen decoder of the Llama family, which includes Qwen 2 and 3. Its weights are constants and no `Module`'s
 * parameters, so a checkpoint never holds them. What trains is a {@link LoraAdapter}, and whatever makes the embeddings.
 */
export class Decoder implements Disposable {
  readonly #weights: ReadonlyMap<string, tf.Tensor>;

  /** @param weights - By Hugging Face's names. The decoder owns them from now on. */
  constructor(
    readonly config: DecoderConfig,
    weights: ReadonlyMap<string, tf.Tensor>,
  ) {
    for (const [name, shape] of weightShapes(config)) {
      if (!weights.has(name)) throw new Error(`Decoder: the weight ${name} is missing.`);
      expectShapes('Decoder', { [name]: [weights.get(name), shape.join(' ')] });
    }
    this.#weights = weights;
  }

  /** `[N, dim]`. */
  embed(tokens: readonly number[]): tf.Tensor2D {
    return embedding(this.weight('model.embed_tokens'), tokens);
  }

  forward({ embeddings, parents, past, adapter }: DecoderInputs, ctx?: Context): DecoderOutputs {
    const { dim, heads, keyHeads, headDim, context, rotaryBase, layers } = this.config;
    const { N } = expectShapes(
      'Decoder',
      { embeddings: [embeddings, 'N D'], parents: [parents && { shape: [parents.length] }, 'N'] },
      { D: dim },
    );
    const branches = branchesOf(parents ?? Array.from({ length: N }, (_, token) => token - 1));
    const before = past?.[0].key.shape[0] ?? 0;
    const positions = branches.depths.map((depth) => before + depth);
    const length = positions.reduce((most, position) => Math.max(most, position + 1), 0);
    if (length > context)
      throw new RangeError(`the prompt has ${length} tokens, and the model's context length is ${context}.`);
    // The heads that share a key head become queries of their own; see `attend`.
    const group = heads / keyHeads;
    const viewers = [...new Array<StepSpan>(before).fill({ first: 0, last: N - 1 }), ...branches.viewers].map(
      ({ first, last }) => ({ first: first * group, last: (last + 1) * group - 1 }),
    );

    return tidy(() => {
      const pass = { turns: rotaryTurns(positions, headDim, rotaryBase), viewers, past, adapter, ctx };
      const cache: KeyValueCache[number][] = [];
      let x = tf.clone(embeddings);
      for (let layer = 0; layer < layers; layer++) {
        const input = x;
        [x, cache[layer]] = tidy(() => this.block(input, layer, pass));
        input.dispose();
      }
      return { hidden: this.norm(x, 'model.norm'), cache };
    });
  }

  /** `[N, dim]` states to `[N, vocabulary]` logits, or to those of `tokens` alone. */
  logits(hidden: tf.Tensor2D, tokens?: readonly number[]): tf.Tensor2D {
    const head = this.weight(this.config.tied ? 'model.embed_tokens' : 'lm_head');
    return tidy(() => linear(hidden, tokens ? embedding(head, tokens) : head));
  }

  dispose(): void {
    tf.dispose([...this.#weights.values()]);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  private block(x: tf.Tensor2D, layer: number, pass: Pass): [tf.Tensor2D, KeyValueCache[number]] {
    const path = `model.layers.${layer}`;
    const project = (name: Projection, input: tf.Tensor2D): tf.Tensor2D => {
      const own = projectionPath(layer, name);
      const base = linear(input, this.weight(own), this.#weights.get(`${own}.bias`));
      return pass.adapter ? tf.add(base, pass.adapter.forward({ x: input, layer, projection: name }, pass.ctx)) : base;
    };
    const turned = (heads: tf.Tensor2D, norm: string): tf.Tensor2D => {
      if (this.config.architecture !== 'qwen3') return rotary(heads, pass.turns);
      const normed = this.norm(tf.reshape(heads, [-1, this.config.headDim]), `${path}.self_attn.${norm}`);
      return rotary(tf.reshape(normed, heads.shape), pass.turns);
    };
    const afterPast = (part: 'key' | 'value', own: tf.Tensor2D): tf.Tensor2D =>
      pass.past ? tf.concat([pass.past[layer][part], own]) : own;

    const input = this.norm(x, `${path}.input_layernorm`);
    const query = turned(project('q_proj', input), 'q_norm');
    const memory = {
      key: afterPast('key', turned(project('k_proj', input), 'k_norm')),
      value: afterPast('value', project('v_proj', input)),
    };
    const attended = tf.add<tf.Tensor2D>(x, project('o_proj', this.attend(query, memory, pass.viewers)));
    const normed = this.norm(attended, `${path}.post_attention_layernorm`);
    return [
      tf.add(attended, project('down_proj', gatedSilu(project('gate_proj', normed), project('up_proj', normed)))),
      memory,
    ];
  }

  /** Grouped-query attention with no copies of the keys: a group's heads are laid out as further queries of its key head. */
  private attend(query: tf.Tensor2D, { key, value }: KeyValueCache[number], viewers: readonly StepSpan[]): tf.Tensor2D {
    const { heads, keyHeads, headDim } = this.config;
    const [N] = query.shape;
    const swap = (x: tf.Tensor, outer: number): tf.Tensor =>
      tf.transpose(tf.reshape(x, [N, outer, heads / outer, headDim]), [0, 2, 1, 3]);
    const asBatch = (x: tf.Tensor): tf.Tensor3D => tf.reshape(x, [1, -1, keyHeads * headDim]);
    const mixed = attention({
      query: asBatch(swap(query, keyHeads)),
      key: asBatch(key),
      value: asBatch(value),
      heads: keyHeads,
      viewers,
    });
    return tf.reshape(swap(mixed, heads / keyHeads), [N, heads * headDim]);
  }

  private norm(x: tf.Tensor2D, path: string): tf.Tensor2D {
    return rmsNorm(x, this.weight(path), this.config.epsilon);
  }

  private weight(path: string): tf.Tensor {
    return this.#weights.get(`${path}.weight`) as tf.Tensor;
  }
}
