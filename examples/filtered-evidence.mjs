// A new head from two papers: F2G proposes spans, HERO's filter dims what the query does not describe, and F2G's
// evidence encoder reads what is left of each span. Train it with `vtg train --model examples/filtered-evidence.mjs`.
import * as tf from '@tensorflow/tfjs';
import { crossEntropy, Linear, Module, padSequences, padTokens, Rng, softmax, tidy, toSteps } from '@vtg/core';
import { ProposalHead, ProposalWarmUp, SpanEvidenceEncoder, selectProposals, TemporalModule } from '@vtg/f2g';
import { SemanticGuidedVisualFilter } from '@vtg/hero';
import { iou, suppress } from '@vtg/metrics';

const inSeconds = (proposals, { duration }) =>
  selectProposals(proposals).map(({ start, end }) => ({ start: start * duration, end: end * duration }));

export class Head extends Module {
  constructor({ videoDim, textDim, dim, seed }) {
    super();
    const rng = new Rng(seed);
    this.temporal = new TemporalModule({ inputDim: videoDim, dim, layers: 1, seed: rng.seed() });
    this.proposals = new ProposalHead({ dim, seed: rng.seed() });
    this.events = new ProposalWarmUp(this); // Runs those two, and has their losses.
    this.words = new Linear({ inputDim: textDim, outputDim: dim, seed: rng.seed() });
    this.filter = new SemanticGuidedVisualFilter();
    this.evidence = new SpanEvidenceEncoder({ dim, outputDim: 1, layers: 1, seed: rng.seed() });
  }

  forward({ video, query, spans }, ctx) {
    return tidy(() => {
      const words = { values: this.words.forward(query.values), mask: query.mask }; // [B, L, dim]
      const latents = this.filter.forward({ video: this.temporal.forward(video, ctx), query: words }); // [B, T, dim]
      const { values, mask } = this.evidence.forward({ latents, spans }, ctx); // [B, K, M, 1]
      return { logits: tf.sum(values, [2, 3]), mask }; // [B, K]
    });
  }

  prepare = (batch, ctx) => this.events.prepare(batch, ctx); // Crops need the proposals on the host.

  loss(batch, proposals, ctx) {
    const pools = proposals.map((row, at) => inSeconds(row, batch.times[at]));
    const spans = pools.map((pool, at) => pool.map((span) => toSteps(span, batch.times[at])));
    const overlaps = pools.map((pool, at) => pool.map((span) => iou(span, batch.spans[at][0])));
    const best = overlaps.map((row) => row.indexOf(Math.max(...row)));
    const { logits, mask } = this.forward({ ...batch, spans }, ctx);
    return { ...this.events.loss(batch, proposals, ctx), choice: crossEntropy(logits, best, mask) };
  }

  async index(features) {
    const video = padSequences([features]);
    const pool = inSeconds((await this.prepare({ video }))[0], features);
    const spans = [pool.map((span) => toSteps(span, features))];
    const find = async (text, { limit = 1, overlap } = {}) => {
      const chances = tidy(() => softmax(this.forward({ video, query: padTokens([text]), spans }).logits));
      const scores = await chances.data().finally(() => chances.dispose());
      const moments = pool.map((span, at) => ({ ...span, score: scores[at] }));
      return { moments: suppress(moments, { limit, threshold: overlap }) };
    };
    return { find, dispose: () => video.values.dispose() };
  }
}

export default { kind: 'filtered-evidence', version: 1, defaults: { dim: 32 }, create: (options) => new Head(options) };
