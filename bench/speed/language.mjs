import * as tf from '@tensorflow/tfjs';
import { crossEntropy, embedding, Module, tidy } from '@vtg/core';
import { KeyValueCache, Lora } from '@vtg/models';
import { openLanguageModel } from '@vtg/pipeline/node';
import { LECTURE, pieces } from './real-inputs.mjs';
import { lossAndNorm, normal, prefixed, stepper } from './training.mjs';

const [SEQUENCES, LENGTH] = [4, 128];

/** Passages of `length` tokens of real prose. No two begin alike, so that neither side has work to share. */
const prose = ({ chat }, length) => pieces(chat.encode(LECTURE), new Array(SEQUENCES).fill(length));

/** LoRA on a decoder's projections. At zero, the second factors would leave the first ones with no gradient to compare. */
export function randomAdapter(decoder, { rank, alpha }) {
  const adapter = new Lora({ base: decoder, targets: (path) => path.endsWith('_proj'), rank, alpha, seed: 0 });
  for (const [path, factor] of Object.entries(adapter.parameters()))
    if (path.endsWith('B')) factor.assign(tf.mul(normal(factor.shape), 0.01));
  return adapter;
}

/** A decoder under LoRA, with a loss on the last tokens of each sequence. */
class Tuned extends Module {
  constructor(decoder, options) {
    super();
    this.adapter = randomAdapter(decoder, options);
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
  const model = await openLanguageModel(options.model, { dtype: options.dtype });
  const tuned = new Tuned(model.decoder, options);
  const batch = { sequences: prose(model, LENGTH + 1) };
  const check = lossAndNorm(() => tuned.loss(batch).answer, tuned.parameters());
  return {
    shared: { ...prefixed('weights', await tuned.weights()), tokens: tf.tensor(batch.sequences) },
    check,
    outputs: () => check,
    run: stepper(tuned, [batch]),
  };
}

export async function decode({ model: name, dtype, prompt, written }) {
  const model = await openLanguageModel(name, { dtype });
  const { decoder } = model;
  const passages = prose(model, prompt + written);

  async function write() {
    const chosen = [];
    const cache = new KeyValueCache();
    for (let tokens = passages[0].slice(0, prompt); chosen.length < written; tokens = chosen.slice(-1)) {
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

  /** Reads each passage as `write` would, but is given the true token at each step. */
  function predict() {
    const [choices, losses] = [[], []];
    for (const passage of passages) {
      const cache = new KeyValueCache();
      for (let from = 0, to = prompt; to < passage.length; from = to++) {
        tidy(() => {
          const logits = decoder.logits(decoder.forward({ inputIds: passage.slice(from, to), cache }).lastHiddenState);
          choices.push(...tf.argMax(logits, 1).dataSync());
          const loss = crossEntropy(logits, passage.slice(from + 1, to + 1)).arraySync();
          losses.push(loss * (to - from));
        });
      }
      cache.dispose();
    }
    return { choices, loss: losses.reduce((a, b) => a + b) / choices.length };
  }

  return { shared: { tokens: tf.tensor(passages) }, check: await write(), run: write, outputs: predict };
}
