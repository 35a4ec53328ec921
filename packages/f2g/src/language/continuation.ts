import * as tf from '@tensorflow/tfjs';
import { tidy } from '@vtg/core';
import { KeyValueCache, type Llama, type PlacedVideo } from '@vtg/models';
import { choose, type Sampling } from '../reasoning/sampling.js';

/** A text that is being written. Tokens that leave no choice wait, and go through the decoder together with the next. */
export class Continuation implements Disposable {
  /** `[1, hidden_size]`: the state of the last token in the cache. */
  #last?: tf.Tensor2D;
  #waiting: number[] = [];

  /** @param embed - Gives the `[N, hidden_size]` embeddings of tokens. */
  constructor(
    private readonly decoder: Llama,
    private readonly embed: (tokens: readonly number[]) => tf.Tensor2D,
    private readonly cache = new KeyValueCache(),
  ) {}

  /** Another that goes on from here. They share the cache's memory, and each is disposed on its own. */
  fork(): Continuation {
    const last = this.read();
    const other = new Continuation(this.decoder, this.embed, this.cache.fork());
    other.#last = tf.clone(last);
    return other;
  }

  append(tokens: readonly number[]): this {
    this.#waiting.push(...tokens);
    return this;
  }

  /** The tokens so far. */
  get length(): number {
    return this.cache.length + this.#waiting.length;
  }

  /** The logits of what comes next, of some or all of the vocabulary. */
  async logits(of?: readonly number[]): Promise<number[]> {
    const logits = this.decoder.logits(this.read(), of);
    return Array.from(await logits.data().finally(() => logits.dispose()));
  }

  /** Writes one of `allowed`, and gives its place among them. */
  async write(allowed: readonly number[], sampling?: Sampling): Promise<number> {
    const chosen = allowed.length > 1 ? choose(await this.logits(allowed), sampling) : 0;
    this.append([allowed[chosen]]);
    return chosen;
  }

  dispose(): void {
    this.#last?.dispose();
    this.cache.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  /**
   * Passes the waiting tokens through the decoder, and gives the `[1, hidden_size]` state of the last token.
   *
   * @param videos - Visual tokens that take the place of some of those.
   */
  read(videos?: readonly PlacedVideo[]): tf.Tensor2D {
    const earlier = this.#last;
    if (earlier && this.#waiting.length === 0) return earlier;
    const { decoder, embed, cache } = this;
    this.#last = tidy(() => {
      const { lastHiddenState } = decoder.forward({ inputsEmbeds: embed(this.#waiting), videos, cache });
      return tf.slice(lastHiddenState, this.#waiting.length - 1, 1);
    });
    this.#waiting = [];
    earlier?.dispose();
    return this.#last;
  }
}
