import { findAll, type Model, type Progress, trainModel } from '@vtg/core';
import { type CitedMoment, type F2GExtras, f2g } from '@vtg/f2g';
import { recall } from '@vtg/metrics';
import { generateSplit, text } from './generate.js';

const [TRAINING_VIDEOS, VALIDATION_VIDEOS, HELD_OUT_VIDEOS] = [240, 4, 50];

const SETTINGS = {
  model: { dim: 32, heads: 2, dropout: 0, temporalLayers: 1, evidenceLayers: 1, evidenceTokens: 2, poolSize: 6 },
  data: { normalize: 'channel', crop: 0, batchSize: 8 },
  trainer: { minBatches: 1, weightDecay: 0.01 },
  stage1: { epochs: 1, rate: 2e-3 },
  stage2: { epochs: 3, rate: 1e-2, freeze: [] },
  stage3: { epochs: 1, rate: 1e-2 },
};

/** @param stage - Counted from 0. */
export type OnProgress = (stage: number, progress: Progress) => void;

/** A model's score on videos that it has not seen. */
export interface Score {
  readonly queries: number;
  /** R1@0.7, from 0 to 1. */
  readonly recall: number;
}

/** Trains a small F2G from random weights, through its three stages. */
export async function trainF2G(onProgress: OnProgress): Promise<Model<CitedMoment, F2GExtras>> {
  const { examples, features } = generateSplit('training', TRAINING_VIDEOS + VALIDATION_VIDEOS);
  const held = new Set([...new Set(examples.map(({ video }) => video))].slice(TRAINING_VIDEOS));
  const [train, val] = [false, true].map((isHeld) => examples.filter(({ video }) => held.has(video) === isHeld));
  const { model } = await trainModel({
    definition: f2g,
    inputs: { features, text, train, val },
    settings: SETTINGS,
    onProgress: ({ stage = 1, ...progress }) => onProgress(stage - 1, progress),
  });
  return model;
}

export async function scoreModel(model: Model): Promise<Score> {
  const { examples, features } = generateSplit('held-out', HELD_OUT_VIDEOS);
  const answers = await findAll(model, examples, features);
  const cases = examples.map(({ spans }, at) => ({ truth: spans, moments: answers[at].moments }));
  return { queries: cases.length, recall: recall(cases, { threshold: 0.7 }) };
}
