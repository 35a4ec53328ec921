import * as tf from '@tensorflow/tfjs';
import { Linear, Module } from '@vtg/core';

/**
 * A model that learns nothing, and answers with the step whose first token is largest. It records what it is given, and
 * how many of its indexes are alive.
 */
export function tokenProbe() {
  const seen = { inputs: [], batches: [], early: [], videos: [], alive: 0, mostAlive: 0 };
  class Probe extends Module {
    linear = new Linear({ inputDim: 1, outputDim: 1, bias: false });
    constructor(private readonly batches) {
      super();
    }
    loss({ times, visualTokens }) {
      this.batches.push({ times, visualTokens });
      return { decay: tf.sum(tf.square(this.linear.weight)) };
    }
    async index(features) {
      seen.videos.push(features);
      seen.mostAlive = Math.max(seen.mostAlive, ++seen.alive);
      const { steps, step, duration, visualTokens: { values } = features } = features;
      const firsts = Array.from({ length: steps }, (_, at) => values[(at * values.length) / steps]);
      const best = firsts.indexOf(Math.max(...firsts));
      const score = 1 / (1 + Math.exp(-firsts[best] / 100));
      const moments = [{ start: best * step, end: Math.min((best + 1) * step, duration), score }];
      const dispose = () => void seen.alive--;
      return { find: async () => ({ moments }), dispose, [Symbol.dispose]: dispose };
    }
  }
  const definition = {
    kind: 'probe',
    version: 1,
    defaults: { reasoner: false },
    settings: { trainer: { epochs: 1, minBatches: 1 } },
    presets: { language: { model: { reasoner: true }, data: { maxSteps: 9 } }, video: { data: { maxSteps: 6 } } },
    languageModelPreset: 'language',
    videoLanguageModelPreset: 'video',
    needs: ({ reasoner }) => ({ text: reasoner ? 'language-model' : 'encoder' }),
    stages: [{ name: 'early', needs: 'videos', create: () => new Probe(seen.early) }],
    create(inputs) {
      seen.inputs.push(inputs);
      return new Probe(seen.batches);
    },
  };
  return { definition, seen };
}
