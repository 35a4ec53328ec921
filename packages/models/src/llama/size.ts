import * as tf from '@tensorflow/tfjs';
import { VtgError } from '@vtg/metrics';
import type { LlamaConfig } from './config.js';

/** The 4 GB tensor heap holds this many float32 weights, with room left to train an adapter on short prompts. */
const MOST_PARAMETERS = 650e6;

const millions = (count: number): string => `${Math.round(count / 1e6).toLocaleString('en')} million`;

/** Refuses a model that the active backend cannot hold. Norms and biases are too small to count. */
export function expectRoomFor(config: LlamaConfig): void {
  const { hidden_size: D, head_dim, num_hidden_layers, tie_word_embeddings } = config;
  const table = config.vocab_size * D;
  const queries = config.num_attention_heads * head_dim * D;
  const keys = config.num_key_value_heads * head_dim * D;
  const mlp = config.intermediate_size * D;
  const total = (tie_word_embeddings ? 1 : 2) * table + num_hidden_layers * (2 * queries + 2 * keys + 3 * mlp);
  const { device } = tf.backend() as { device?: { limits: { maxStorageBufferBindingSize: number } } };
  if (!device && total > MOST_PARAMETERS) {
    throw new VtgError(
      'TOO_LARGE',
      `the model has ${millions(total)} parameters, and the limit of the 4 GB tensor heap is ${millions(MOST_PARAMETERS)}.`,
    );
  }
  const [largest, most] = [Math.max(table, queries, mlp), (device?.limits.maxStorageBufferBindingSize ?? Infinity) / 4];
  if (largest > most) {
    throw new VtgError(
      'TOO_LARGE',
      `the model has a weight of ${millions(largest)} values, and this GPU's limit is ${millions(most)}.`,
    );
  }
}
