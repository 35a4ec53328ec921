import * as tf from '@tensorflow/tfjs';
import type { Llama } from '@vtg/models';
import { Continuation } from './continuation.js';
import type { PromptTokenizer } from './prompt-tokenizer.js';

/** The states that are kept hold at most this many numbers. */
const MOST_VALUES = 2 ** 26;

/**
 * For a lead-in: the states in which the model, with no adapter and no video, answers each query. They never change,
 * so each is computed once.
 */
export class RestingStates {
  readonly #known = new Map<string, Float32Array>();

  constructor(
    private readonly decoder: Llama,
    private readonly tokenizer: PromptTokenizer,
  ) {}

  /** Computes those that `of` will need. */
  async prepare(queries: readonly string[]): Promise<void> {
    const { decoder, tokenizer } = this;
    if (this.#known.size * decoder.config.hidden_size > MOST_VALUES) this.#known.clear();
    const missing = [...new Set(['', ...queries])].filter((query) => !this.#known.has(query));
    if (missing.length === 0) return;
    using prefix = new Continuation(decoder, (tokens) => decoder.embed(tokens)).append(tokenizer.withoutVideo());
    for (const query of missing) {
      using asked = prefix.fork().append(tokenizer.question(query));
      this.#known.set(query, new Float32Array(await asked.read().data()));
    }
  }

  /** `[B, hidden_size]`: each query's state, less that of an empty one. */
  of(queries: readonly string[]): tf.Tensor2D {
    const [empty, ...states] = ['', ...queries].map((query) => {
      const state = this.#known.get(query);
      if (!state) throw new TypeError('LanguageReasoner: in a lead-in, `prepare` must see each batch before `loss`.');
      return state;
    });
    return tf.tensor2d(states.map((state) => Array.from(state, (value, at) => value - empty[at])));
  }
}
