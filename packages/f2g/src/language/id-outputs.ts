import * as tf from '@tensorflow/tfjs';
import { linear, Module, parameter, tidy } from '@vtg/core';

/** The span IDs' own output rows, which make the citation the language model's next token (F2G, Eq. 16). */
export class IdOutputs extends Module {
  readonly weight: tf.Variable;

  constructor(poolSize: number, stateDim: number) {
    super();
    this.weight = parameter([poolSize, stateDim], 0);
  }

  /** `[B, stateDim]` states to the `[B, K]` logits of the first K IDs. */
  forward(states: tf.Tensor2D, K: number): tf.Tensor2D {
    return tidy(() => linear(states, tf.slice(this.weight, 0, K)));
  }
}
