import * as tf from '@tensorflow/tfjs';
import { crossEntropy, embedding, Module, tidy } from '@vtg/core';
import { KeyValueCache, Lora } from '@vtg/models';
import { openLanguageModel } from '@vtg/pipeline/node';
import { lossAndNorm, normal, prefixed, stepper } from './training.mjs';

const [SEQUENCES, LENGTH] = [4, 128];

/** Sequences of `length` tokens of plain prose. No two begin alike, so that neither side has work to share. */
function prose({ chat }, count, length) {
  const sentences = Array.from(
    { length: count * length },
    (_, at) => `At second ${at * 7} a person opens door number ${at % 5}.`,
  );
  const tokens = chat.encode(sentences.join(' '));
  return Array.from({ length: count }, (_, row) => tokens.slice(row * length, (row + 1) * length));
}

/** A decoder under LoRA, with a loss on the last tokens of each sequence. */
class Tuned extends Module {
  constructor(decoder, options) {
    super();
    this.adapter = new Lora({
      base: decoder,
      targets: (path) => path.endsWith('_proj'),
      rank: options.rank,
      alpha: options.alpha,
      seed: 0,
    });
    // At zero, the second factors would leave the first ones with no gradient to compare.
    for (const [path, factor] of Object.entries(this.parameters()))
      if (path.endsWith('B')) factor.assign(tf.mul(normal(factor.shape), 0.01));
    this.answer = options.answer;
  }

  loss({ sequences }) {
    const { adapter, answer } = this;
    const tokens = sequences.flatMap((sequence) => sequence.slice(0, -1));
    const parents = tokens.map((_, at) => (at % LENGTH === 0 ? -1 : at - 1));
    const places = [...tokens.keys()].filter((at) => at % LENGTH >= LENGTH - answer);
    const decoder = adapter.adapted();
    const { lastHiddenState } = decoder.forward({ inputIds: tokens, parents });
    return {
      answer: crossEntropy(
        decoder.logits(embedding(lastHiddenState, places)),
        sequences.flatMap((sequence) => sequence.slice(-answer)),
      ),
    };
  }
}

export async function loraStep(options) {
  const model = await openLanguageModel(options.model);
  const tuned = new Tuned(model.decoder, options);
  const batch = { sequences: prose(model, SEQUENCES, LENGTH + 1) };
  return {
    shared: { ...prefixed('weights', await tuned.weights()), tokens: tf.tensor(batch.sequences) },
    check: lossAndNorm(() => tuned.loss(batch).answer, tuned.parameters()),
    run: stepper(tuned, [batch]),
  };
}

export async function decode(options) {
  const model = await openLanguageModel(options.model);
  const { decoder } = model;
  const [prompt] = prose(model, 1, LENGTH);
  async function run() {
    const chosen = [];
    const cache = new KeyValueCache();
    for (let tokens = prompt; chosen.length < options.written; tokens = chosen.slice(-1)) {
      const best = tidy(() => {
        const { lastHiddenState } = decoder.forward({ inputIds: tokens, cache });
        return tf.argMax(decoder.logits(tf.slice(lastHiddenState, tokens.length - 1)), 1);
      });
      chosen.push((await best.data())[0]);
      best.dispose();
    }
    cache.dispose();
    return chosen;
  }
  return { shared: { tokens: tf.tensor([prompt]) }, check: await run(), run };
}
