import * as tf from '@tensorflow/tfjs';
import { tidy } from '@vtg/core';
import { KeyValueCache, type Llama, type PlacedVideo } from '@vtg/models';
import { choose, type Sampling } from '../reasoning/sampling.js';

/**
 * A text that is being written. Tokens that leave no choice wait, and go through the decoder together with the next.
 * Given a draft of what follows, it reads that in the same pass, and needs no further pass while the draft is right.
 */
export class Continuation implements Disposable {
  /** `[1, hidden_size]`: the state of the last token that was written and read. */
  #last?: tf.Tensor2D;
  #waiting: number[] = [];
  /** The guesses at the tokens after the waiting ones. */
  #draft: number[] = [];
  /** The guesses that the cache holds after that last token, each with its `[1, hidden_size]` state. */
  #ahead: { token: number; state: tf.Tensor2D }[] = [];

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
    other.cache.rewind(this.#ahead.length);
    other.#last = tf.clone(last);
    return other;
  }

  append(tokens: readonly number[]): this {
    this.#waiting.push(...tokens);
    this.#draft.splice(0, tokens.length);
    return this;
  }

  /** Guesses the next tokens. That saves passes, and does not change what is written. */
  draft(tokens: readonly number[]): this {
    this.#draft = [...tokens];
    return this;
  }

  /** The tokens so far. */
  get length(): number {
    return this.cache.length - this.#ahead.length + this.#waiting.length;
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
    this.#dropAhead();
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
    while (this.#waiting.length > 0 && this.#waiting[0] === this.#ahead[0]?.token) {
      this.#last?.dispose();
      this.#last = this.#ahead.shift()?.state;
      this.#waiting.shift();
    }
    if (this.#last && this.#waiting.length === 0) return this.#last;

    this.#dropAhead();
    const { decoder, embed, cache } = this;
    const tokens = [...this.#waiting, ...this.#draft];
    const [last, ...states] = tidy(() => {
      const { lastHiddenState } = decoder.forward({ inputsEmbeds: embed(tokens), videos, cache });
      const first = this.#waiting.length - 1;
      return tokens.slice(first).map((_, at) => tf.slice(lastHiddenState, first + at, 1));
    });
    this.#last?.dispose();
    this.#last = last;
    this.#ahead = this.#draft.map((token, at) => ({ token, state: states[at] }));
    this.#waiting = [];
    return last;
  }

  #dropAhead(): void {
    this.cache.rewind(this.#ahead.length);
    for (const { state } of this.#ahead.splice(0)) state.dispose();
  }
}
