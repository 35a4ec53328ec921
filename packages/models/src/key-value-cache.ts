import * as tf from '@tensorflow/tfjs';
import { Mask, parameter, tidy } from '@vtg/core';
import { writeRows } from '@vtg/core/internal';

/** A buffer's length is a multiple of this many tokens. */
const BLOCK = 32;

/** A full buffer grows by this factor, so that a token is copied only a few times in all. */
const GROWTH = 1.5;

/** One attention layer's keys and values, `[S, D]` each. */
export interface KeysAndValues {
  readonly key: tf.Tensor2D;
  readonly value: tf.Tensor2D;
}

type Buffers = Record<keyof KeysAndValues, tf.Variable<tf.Rank.R2>>;

/** Memory that a cache and its forks share. Each of its users reads only its own first `length` rows. */
interface Storage {
  capacity: number;
  readonly layers: Map<number, Buffers>;
  readonly users: Set<KeyValueCache>;
}

/** New `[capacity, D]` buffers that begin with the first `length` rows of `from`. */
function copyOf(from: KeysAndValues, length: number, capacity: number): Buffers {
  const copy = (rows: tf.Tensor2D): tf.Variable<tf.Rank.R2> => {
    const buffer = parameter([capacity, rows.shape[1]], 0) as tf.Variable<tf.Rank.R2>;
    buffer.trainable = false;
    if (length > 0) tidy(() => writeRows(buffer, tf.slice(rows, 0, length), 0));
    return buffer;
  };
  const key = copy(from.key);
  try {
    return { key, value: copy(from.value) };
  } catch (error) {
    key.dispose();
    throw error;
  }
}

/**
 * The keys and values of the tokens that a decoder has read, so that it need not read them again. New tokens are
 * appended in place. It is for inference, and outlives any `tidy` until it is disposed.
 *
 * A decoder calls {@link reserve} once, {@link write} in each layer, and then {@link advance}.
 *
 * @example
 * const { decoder } = await openLanguageModel('HuggingFaceTB/SmolLM2-135M-Instruct');
 * const cache = new KeyValueCache();
 * decoder.forward({ inputIds: [5, 6, 7], cache });
 * decoder.forward({ inputIds: [8], cache }).lastHiddenState; // As the last row for [5, 6, 7, 8].
 * cache.dispose();
 */
export class KeyValueCache implements Disposable {
  #length = 0;
  #position = 0;
  #storage: Storage = { capacity: 0, layers: new Map(), users: new Set([this]) };

  /** The number of tokens that it holds. */
  get length(): number {
    return this.#length;
  }

  /** The rotary position of the next token. It is below `length` where a frame's tokens share positions. */
  get position(): number {
    return this.#position;
  }

  /**
   * Another cache with the same tokens. Each goes on, and is disposed, on its own. They share memory until one would
   * overwrite the other's tokens.
   */
  fork(): KeyValueCache {
    this.#expectOpen();
    const other = new KeyValueCache();
    other.#length = this.#length;
    other.#position = this.#position;
    other.#storage = this.#storage;
    this.#storage.users.add(other);
    return other;
  }

  /**
   * Makes room for `count` more tokens.
   *
   * @returns `[1, S]`: which rows of what {@link write} gives are tokens, these included.
   */
  reserve(count: number): Mask {
    this.#expectOpen();
    if (tf.engine().isTapeOn())
      throw new TypeError('KeyValueCache: no gradient passes through a cache. Train without one.');
    const needed = this.#length + count;
    const { capacity, users } = this.#storage;
    const wanted = needed > capacity ? BLOCK * Math.ceil(Math.max(needed, GROWTH * capacity) / BLOCK) : capacity;
    // A user that is longer has tokens in the rows that come next.
    if ([...users].some(({ length }) => length > this.#length)) this.#moveToCopy([this], wanted);
    else if (wanted > capacity) this.#moveToCopy([...users], wanted);
    return Mask.fromLengths([needed], wanted);
  }

  /**
   * Puts one layer's `[N, D]` keys and values after those that it holds.
   *
   * @returns All of that layer's, `[S, D]`, with spare rows at the end. They stay the cache's, and change with it.
   */
  write(layer: number, rows: KeysAndValues): KeysAndValues {
    this.#expectOpen();
    const { layers, capacity } = this.#storage;
    const buffers = layers.get(layer) ?? copyOf(rows, 0, capacity);
    layers.set(layer, buffers);
    writeRows(buffers.key, rows.key, this.#length);
    writeRows(buffers.value, rows.value, this.#length);
    return buffers;
  }

  /**
   * Counts the tokens that every layer has written. Until then, a pass that fails leaves the cache as it was.
   *
   * @param position - That of the token after them.
   */
  advance(count: number, position: number = this.#position + count): void {
    this.#length += count;
    this.#position = position;
  }

  /** Takes back the last `count` tokens, such as a draft that proved wrong. They must be text, not a video's. */
  rewind(count: number): void {
    if (!Number.isInteger(count) || count < 0 || count > this.#length)
      throw new RangeError(`KeyValueCache: it holds ${this.#length} tokens, so it cannot rewind by ${count}.`);
    this.#length -= count;
    this.#position -= count;
  }

  dispose(): void {
    const { users, layers } = this.#storage;
    if (users.delete(this) && users.size === 0) tf.dispose([...layers.values()]);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #expectOpen(): void {
    if (!this.#storage.users.has(this)) throw new TypeError('KeyValueCache: this cache has been disposed.');
  }

  /** Gives these users of the storage a new one, which holds this cache's tokens. None of them may be longer. */
  #moveToCopy(users: readonly KeyValueCache[], capacity: number): void {
    const layers = new Map<number, Buffers>();
    try {
      for (const [layer, buffers] of this.#storage.layers) layers.set(layer, copyOf(buffers, this.#length, capacity));
    } catch (error) {
      tf.dispose([...layers.values()]);
      throw error;
    }
    const storage = { capacity, layers, users: new Set(users) };
    for (const user of users) {
      user.dispose();
      user.#storage = storage;
    }
  }
}
