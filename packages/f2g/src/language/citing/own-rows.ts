import * as tf from '@tensorflow/tfjs';
import { linear, Module, parameter, tidy } from '@vtg/core';
import { type CitationInputs, type CitationLogits, type Citer, type CiterOptions, mostUnits } from './citer.js';

/** The span IDs' own output rows, which make the citation the language model's next token (F2G, Eq. 16). */
export class OwnRows extends Module implements Citer {
  readonly weight: tf.Variable;

  constructor({ poolSize, stateDim }: CiterOptions) {
    super();
    this.weight = parameter([poolSize, stateDim], 0);
  }

  forward(inputs: CitationInputs): CitationLogits {
    return { identity: tidy(() => linear(inputs.states, tf.slice(this.weight, 0, mostUnits(inputs)))) };
  }
}
