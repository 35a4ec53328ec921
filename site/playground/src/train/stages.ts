import {
  createModel,
  findAll,
  fitModelCard,
  groundingData,
  type Model,
  type Progress,
  train,
  videoData,
  videoExamples,
} from '@vtg/core';
import { type CitedMoment, type F2GExtras, f2g } from '@vtg/f2g';
import { recall } from '@vtg/metrics';
import { generateSplit, text } from './generate.js';

const [TRAINING_VIDEOS, HELD_OUT_VIDEOS] = [240, 50];

const OPTIONS = { dim: 32, heads: 2, dropout: 0, temporalLayers: 1, evidenceLayers: 1, evidenceTokens: 2, poolSize: 6 };

const SETTINGS = [
  { epochs: 1, rate: 2e-3 },
  { epochs: 3, rate: 1e-2 },
  { epochs: 1, rate: 1e-2, groups: [{ paths: ['temporal', 'proposals'], rateScale: 0.1 }] },
];

/** @param stage - Counted from 0. */
export type OnProgress = (stage: number, progress: Progress) => void;

/** A model's score on videos that it has not seen. */
export interface Score {
  readonly queries: number;
  /** R1@0.7, from 0 to 1. */
  readonly recall: number;
}

/** Trains a small F2G from random weights, through its three stages. */
export async function trainModel(onProgress: OnProgress): Promise<Model<CitedMoment, F2GExtras>> {
  const { examples, features } = generateSplit('training', TRAINING_VIDEOS);
  const data = { normalize: 'channel' } as const;
  const card = await fitModelCard({ definition: f2g, options: OPTIONS, examples, features, text, data });
  const model = await createModel({ definition: f2g, card, text, seed: 0 });
  const batches = { features, preprocessing: card.preprocessing, crop: 0, batchSize: 8 };
  const run = (stage: number) => ({
    settings: SETTINGS[stage],
    onProgress: (progress: Progress) => onProgress(stage, progress),
  });

  const { stages = [] } = f2g;
  const inputs = { ...card.options, videoDim: card.video.dim, textDim: text.dim, seed: 0 };
  for (const [at, stage] of stages.entries()) {
    using part = stage.create(model.network, inputs);
    await train({ ...run(at), model: part, data: videoData({ ...batches, examples: videoExamples(examples) }) });
  }
  await train({ ...run(stages.length), model: model.network, data: groundingData({ ...batches, examples, text }) });
  return model;
}

export async function scoreModel(model: Model): Promise<Score> {
  const { examples, features } = generateSplit('held-out', HELD_OUT_VIDEOS);
  const answers = await findAll(model, examples, features);
  const cases = examples.map(({ spans }, at) => ({ truth: spans, moments: answers[at].moments }));
  return { queries: cases.length, recall: recall(cases, { threshold: 0.7 }) };
}
