// Models as a user might write them, each with one trait that matters on several ranks.
import * as tf from '@tensorflow/tfjs';
import * as vtg from '@vtg/core';

/** @param extra - Gives further losses from the model and the batch. */
function withLosses(kind, extra, { seeded = true, answer = (found) => found } = {}) {
  class Own extends vtg.SpanModel {
    constructor({ videoDim, textDim, seed }) {
      super();
      this.video = new vtg.Linear({ inputDim: videoDim, outputDim: 4, seed: seeded ? seed : undefined });
      this.words = new vtg.Linear({ inputDim: textDim, outputDim: 4, seed: seed + 1 });
    }

    locate({ video, query }, ctx) {
      const steps = vtg.dropout(this.video.forward(video.values), 0.2, ctx);
      const scores = tf.mul(steps, tf.expandDims(this.words.forward(vtg.meanPool(query)), 1));
      const [start, end] = tf.split(scores, 2, 2).map((half) => tf.sum(half, 2));
      return { start, end };
    }

    loss(batch, prepared, ctx) {
      ctx.log?.('length', batch.video.mask.lengths.reduce((a, b) => a + b) / batch.times.length);
      return { ...super.loss(batch, prepared, ctx), ...extra(this, batch, ctx) };
    }

    async index(features) {
      const index = await super.index(features);
      return { ...index, find: async (...asked) => answer(await index.find(...asked)) };
    }

    async health({ cases }) {
      return { marks: cases.reduce((sum, { found }) => sum + (found.marks?.size ?? 0), 0) };
    }
  }
  return { kind, version: 1, create: (options) => new Own(options) };
}

const summaries = (model, { video, query }) => [
  model.video.forward(vtg.meanPool(video)),
  model.words.forward(vtg.meanPool(query)),
];

const contrast = ([clips, sentences]) =>
  vtg.crossEntropy(vtg.linear(sentences, clips), [...Array(clips.shape[0]).keys()]);

const isLastRank = ({ rows }) => rows !== undefined && rows.first + rows.count === rows.total;

const brokenAt = (progress, fault) => (_model, _batch, ctx) =>
  ctx.progress >= progress && isLastRank(ctx) ? fault() : {};

export const OWN_MODELS = [
  withLosses('careful', (model, batch, ctx) => {
    const [clips] = summaries(model, batch);
    const scales = vtg.drawRows(batch.video.mask.lengths, (length) => ctx.rng.uniform(0, length), ctx);
    return {
      contrast: contrast(summaries(model, batch).map((rows) => vtg.wholeBatch(rows))),
      centre: tf.sum(tf.square(vtg.wholeMean(tf.mean(clips, 0), clips.shape[0]))),
      drawn: tf.mean(tf.mul(tf.sum(tf.square(clips), 1), scales)),
    };
  }),
  withLosses('careless', (model, batch) => ({ contrast: contrast(summaries(model, batch)) })),
  withLosses('unseeded', () => ({}), { seeded: false }),
  withLosses('marking', () => ({}), { answer: (found) => ({ ...found, marks: new Set([1, 2]) }) }),
  withLosses(
    'not-finite',
    brokenAt(0.5, () => ({ broken: tf.scalar(Number.NaN) })),
  ),
  withLosses(
    'throwing',
    brokenAt(0.5, () => {
      throw new Error('a bug');
    }),
  ),
  withLosses(
    'out-of-step',
    brokenAt(0, () => ({ lone: vtg.wholeMean(tf.scalar(1), 1) })),
  ),
  withLosses('no-gradient', (model, batch) => ({
    best: tf.mean(tf.topk(vtg.wholeBatch(summaries(model, batch)[0])).values),
  })),
];
