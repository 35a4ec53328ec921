import * as tf from '@tensorflow/tfjs';
import { tidy } from '@vtg/core';
import { choose, type Sampling } from '../reasoning/sampling.js';
import type { Decoder, KeyValueCache } from './model/decoder.js';
import type { LoraAdapter } from './model/lora.js';
import type { Shown, TokenSpace } from './token-space.js';

/** A language model with what was trained around it. */
export interface Speaker {
  readonly decoder: Decoder;
  readonly adapter: LoraAdapter;
  readonly tokens: TokenSpace;
}

/** The decoder after some tokens: its cache, and the `[1, dim]` state of the last one. */
interface State {
  readonly cache: KeyValueCache;
  readonly last: tf.Tensor2D;
}

const tensorsOf = (state?: State): tf.Tensor[] =>
  state ? [state.last, ...state.cache.flatMap(({ key, value }) => [key, value])] : [];

/** A text that is being written. Tokens that leave no choice wait, and go through the decoder together with the next. */
export class Continuation {
  #state?: State;
  #waiting: number[] = [];

  constructor(private readonly speaker: Speaker) {}

  /** Another that goes on from here. They share the cache's memory, and each is disposed on its own. */
  fork(): Continuation {
    const { cache, last } = this.read();
    const other = new Continuation(this.speaker);
    other.#state = {
      last: tf.clone(last),
      cache: cache.map(({ key, value }) => ({ key: tf.clone(key), value: tf.clone(value) })),
    };
    return other;
  }

  append(tokens: readonly number[]): this {
    this.#waiting.push(...tokens);
    return this;
  }

  /** The tokens so far. */
  get length(): number {
    return (this.#state?.cache[0].key.shape[0] ?? 0) + this.#waiting.length;
  }

  /** The logits of what comes next, of some or all of the vocabulary. */
  async logits(of?: readonly number[]): Promise<number[]> {
    const logits = this.speaker.decoder.logits(this.read().last, of);
    return Array.from(await logits.data().finally(() => logits.dispose()));
  }

  /** Writes one of `allowed`, and gives its place among them. */
  async write(allowed: readonly number[], sampling?: Sampling): Promise<number> {
    const chosen = allowed.length > 1 ? choose(await this.logits(allowed), sampling) : 0;
    this.append([allowed[chosen]]);
    return chosen;
  }

  dispose(): void {
    tf.dispose(tensorsOf(this.#state));
  }

  /** Passes the waiting tokens through the decoder. */
  read(shown?: Shown): State {
    const earlier = this.#state;
    if (earlier && this.#waiting.length === 0) return earlier;
    const { decoder, adapter, tokens } = this.speaker;
    this.#state = tidy(() => {
      const { hidden, cache } = decoder.forward({
        embeddings: tokens.embed(this.#waiting, shown),
        past: earlier?.cache,
        adapter,
      });
      return { cache, last: tf.slice(hidden, this.#waiting.length - 1, 1) };
    });
    this.#waiting = [];
    tf.dispose(tensorsOf(earlier));
    return this.#state;
  }
}
