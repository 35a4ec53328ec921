import type { ModelDefinition } from '@vtg/core';
import { ProposalWarmUp } from './evidence/warm-up.js';
import type { F2GExtras } from './extras.js';
import { F2G } from './f2g.js';
import { F2G_DEFAULTS, type F2GOptions } from './options.js';
import { PredictivePerception } from './perception/predictive-perception.js';
import type { CitedMoment } from './reasoning/citations.js';

const slower = (...paths: string[]) => [{ paths, rateScale: 0.1 }];

/** Version 1 weighed SIGReg against the mean of Eq. 7, so its `λ` means nothing beside the sum. */
function fromVersion1(options: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const keepsWeight = options.target === 'pooled' || options.sigregWeight === 0;
  return { ...options, offsets: 'shares', evidenceScale: 0.2, ...(!keepsWeight && { sigregWeight: null }) };
}

/** The definition of {@link F2G}, with its three stages, for the trainer and for `loadModel`. */
export const f2g: ModelDefinition<F2GOptions, CitedMoment, F2GExtras> = {
  kind: 'f2g',
  version: 2,
  migrations: { 1: { options: fromVersion1 } },
  defaults: F2G_DEFAULTS,
  settings: {
    data: { crop: 0.3 },
    // The predictor must learn faster than the latents that it chases.
    stage1: { epochs: 2, minBatches: 50, rate: 5e-3, groups: slower('temporal') },
    stage2: { epochs: 3, minBatches: 50, rate: 5e-3, freeze: ['temporal'] },
    stage3: { epochs: 4, rate: 4e-3, weightDecay: 1, select: 'last', groups: slower('temporal', 'proposals') },
  },
  presets: {
    language: {
      model: { reasoner: 'language' },
      data: { batchSize: 8, byVideo: true, similarity: false, crop: 0 },
      stage3: {
        leadIn: 8,
        epochs: 1,
        rate: 2e-3,
        weightDecay: 0.01,
        groups: [
          { paths: ['reasoner.adapter', 'reasoner.tokens'], rateScale: 0.25 },
          { paths: ['temporal', 'proposals'], rateScale: 0.025 },
        ],
      },
    },
    'vision-language': {
      model: { citation: 'evidence' },
      data: { maxSteps: 32 },
      stage3: { leadIn: 4 },
    },
    paper: {
      model: {
        heads: 8,
        dropout: 0,
        views: ['prefix', 'suffix', 'stride'],
        reach: 0,
        offsets: 'shares',
        matchesPerSpan: 1,
        centerness: 0,
        diversity: 'none',
        citationSoftness: 0,
        gapPenalty: 0,
        citation: 'own',
        rank: 64,
        alpha: 128,
        loraDropout: 0.05,
      },
      data: { batchSize: 8, crop: 0, normalize: 'none', similarity: false },
      trainer: {
        rate: 1e-4,
        schedule: 'constant',
        warmup: 0,
        weightDecay: 0.01,
        minBatches: 1,
        groups: [],
        freeze: [],
      },
      stage1: { epochs: 5 },
      stage2: { epochs: 2, clip: 0 },
      stage3: {
        leadIn: 0,
        epochs: 1,
        accumulate: 8,
        schedule: 'cosine',
        warmup: 0.05,
        groups: slower('temporal', 'proposals'),
      },
    },
  },
  stages: [
    {
      name: 'predictive perception',
      needs: 'videos',
      create: (network, options) => new PredictivePerception({ ...options, temporal: (network as F2G).temporal }),
    },
    {
      name: 'proposal warm-up',
      needs: 'spans',
      create(network, options) {
        const { temporal, proposals } = network as F2G;
        return new ProposalWarmUp({ ...options, temporal, proposals });
      },
    },
  ],
  languageModelPreset: 'language',
  videoLanguageModelPreset: 'vision-language',
  needs: ({ reasoner }) => ({ text: reasoner === 'language' ? 'language-model' : 'encoder' }),
  create: (options) => new F2G(options),
};
